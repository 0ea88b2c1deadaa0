// Keeps input from acting on what it was not meant for, on the whole page.

import { rowMovedAt, takesText } from "../ui/dom.js";
import { toast } from "./notices.js";

/** Two presses of one control within this time are one. */
const DOUBLE_MS = 350;
/** A press this soon after another, or after a change, was not aimed at a control that has just come there. */
const REACTION_MS = 500;
const SAME_SPOT_PX = 30;
/** How long after their last key or move a player counts as typing or playing. */
const BUSY_MS = 5000;
/** The pause that shows that a player has noticed a new screen. */
const PAUSE_MS = 1000;

const CONTROLS = "a, button, summary";
const GAME_CONTROLS = "[data-game-controls]";
/** Controls for which each of several quick presses counts. */
const REPEATING = "[data-repeating], [data-repeating] *";

/** @typedef {{control: Element | null, device: string, x: number, y: number, at: number}} Press */

/** The last press that counted, and when it was last echoed. @type {Press & {echoed: number} | undefined} */
let last;
/** The latest pointer to go down, and what was under it. @type {{device: string, control: Element | null}} */
let down = { device: "mouse", control: null };
/** The typing or playing that is under way. @type {{at: number, byMouse: boolean, stray?: boolean} | undefined} */
let run;
/** Where the mouse last moved. */
let spot = { x: -1, y: -1 };
/** What it is over, and when that came there by itself. @type {{control?: Element | null, cameAt: number} | undefined} */
let aim;

/** Call when the screen changes. Typing or playing that was under way is dropped until it pauses. */
export function interruptInput() {
  const now = performance.now();
  run = run && now - run.at < BUSY_MS ? { ...run, at: now, stray: true } : undefined;
}

/** Starts dropping stray input before any screen hears of it. */
export function guardInput() {
  addEventListener("pointermove", onMove, true);
  addEventListener("pointerover", noticeChange, true); // also fires when the page changes under a still mouse
  addEventListener("scroll", forgetAim, true);
  addEventListener("pointerdown", onPointerDown, true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
  // A phone's keyboard and an input method need not report keys.
  addEventListener("input", (event) => takesText(event.target) && noteActivity(event, true, false), true);
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  noticeChange(event);
  down = { device: event.pointerType, control: closest(event, CONTROLS) };
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.detail === 0) return; // from a key, which onKey has judged, or from a screen reader
  const { device } = down;
  const control = closest(event, CONTROLS);
  const press = { control, device, x: event.clientX, y: event.clientY, at: event.timeStamp };
  const swapped = down.control && control !== down.control && isGone(down.control);
  const byMouse = device === "mouse";
  const unaimed = control && press.at - cameAt(control, byMouse) < REACTION_MS;
  if (!unaimed) forgetAim();
  if (swapped) return drop(event);
  if (isStray(event, byMouse)) return dropStray(event, byMouse);
  const echo = isEcho(press, event.detail);
  notePress(press, echo);
  if (echo) return drop(event);
  if (unaimed) return dropUnaimed(event);
  noteActivity(event, takesText(event.target) || closest(event, GAME_CONTROLS) !== null, byMouse);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, repeat, timeStamp } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || /^(Shift|F\d+)$/.test(key)) return;
  const movesOn = key === "Tab" || key === "Escape";
  if (!movesOn && !takesText(target) && isStray(event, false)) return dropStray(event, false);
  const control = key === "Enter" || key === " " ? closest(event, CONTROLS) : null;
  if (control) {
    if (repeat && !control.matches(REPEATING)) return drop(event);
    const press = { control, device: "key", x: 0, y: 0, at: timeStamp };
    const echo = isEcho(press, 1);
    notePress(press, echo);
    if (echo) return drop(event);
    return noteActivity(event, closest(event, GAME_CONTROLS) !== null, false);
  }
  if (key !== "Enter") last = undefined;
  noteActivity(event, !movesOn && key !== "Enter", false);
}

/** Any input but typing or playing ends a run. @param {Event} event @param {boolean} busy @param {boolean} byMouse */
function noteActivity({ timeStamp }, busy, byMouse) {
  run = busy ? { at: timeStamp, byMouse } : undefined;
}

/**
 * Whether input belongs to a run that a new screen cut into. Changing between mouse and keys is deliberate.
 * @param {Event} event @param {boolean} byMouse
 */
function isStray({ timeStamp }, byMouse) {
  return run?.stray && run.byMouse === byMouse && timeStamp - run.at < PAUSE_MS;
}

/** Stray input prolongs its run. @param {Event} event @param {boolean} byMouse */
function dropStray(event, byMouse) {
  run = { at: event.timeStamp, byMouse, stray: true };
  toast("The screen has changed. Pause a moment, then play.");
  drop(event);
}

/** After a click or a scroll the player expects a change, so aiming begins at the next move. */
function forgetAim() {
  aim = undefined;
}

/**
 * Returns when a control came under the pointer by itself. Nobody can tell where a finger was heading,
 * so for one it is when the control's row last moved. @param {Element} control @param {boolean} byMouse
 */
function cameAt(control, byMouse) {
  if (!byMouse) return rowMovedAt(control);
  return aim?.control === control ? aim.cameAt : -Infinity;
}

/** @param {PointerEvent} event */
function onMove(event) {
  const { pointerType, clientX: x, clientY: y } = event;
  if (pointerType !== "mouse" || (x === spot.x && y === spot.y)) return;
  noticeChange(event);
  const leapt = Math.hypot(x - spot.x, y - spot.y) > SAME_SPOT_PX;
  spot = { x, y };
  const control = controlAtSpot();
  if (!aim || leapt || control !== aim.control) aim = { control, cameAt: -Infinity };
}

/** @param {Event} event */
function noticeChange({ timeStamp }) {
  if (!aim) return;
  const control = controlAtSpot();
  if (control !== aim.control) aim = { control, cameAt: timeStamp };
}

function controlAtSpot() {
  return document.elementFromPoint(spot.x, spot.y)?.closest(CONTROLS);
}

/** @param {Event} event */
function dropUnaimed(event) {
  toast("That had only just moved there. Press it again if you meant it.");
  drop(event);
}

/** @param {Press} press @param {boolean} echo Whether it only repeats the last one. */
function notePress(press, echo) {
  last = { ...(echo && last ? last : press), echoed: press.at };
}

/** Not every touch screen counts its taps, so only a mouse's count is trusted. @param {Press} press @param {number} clicks */
function isEcho({ control, device, x, y, at }, clicks) {
  if (!control || device !== last?.device || Math.hypot(x - last.x, y - last.y) > SAME_SPOT_PX) return false;
  if (control === last.control) {
    return !control.matches(REPEATING) && (device === "mouse" ? clicks === 2 : at - last.at < DOUBLE_MS);
  }
  if (device === "mouse") return clicks > 1;
  if (control.matches(REPEATING) && last.control?.matches(REPEATING)) return false;
  // The focus moves by itself only when its control goes.
  const cameByItself = device !== "key" || !last.control || isGone(last.control);
  return cameByItself && at - last.echoed < REACTION_MS;
}

/** @param {Element} control */
function isGone(control) {
  return (
    control.getClientRects().length === 0 || document.querySelector(":modal")?.contains(control) === false
  );
}

/** @param {Event} event @param {string} selector */
function closest({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
