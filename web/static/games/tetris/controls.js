// Tetris's arrow keys and buttons, which repeat at our own pace and not at the system's.

import { onGameKey } from "../../ui/dom.js";

const FIRST_REPEAT_MS = 170;
const REPEAT_MS = 35;

/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowDown: "down" };

const BUTTONS = `
<button class="button" value="left" aria-label="Left"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M20 12H4m7-7-7 7 7 7"/></svg></button>
<button class="button" value="down" aria-label="Down"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 4v16m-7-7 7 7 7-7"/></svg></button>
<button class="button" value="right" aria-label="Right"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M4 12h16m-7-7 7 7-7 7"/></svg></button>`;

/** The keys and fingers that are down, oldest first. */
class Holds {
  /** @type {Map<string | number, {move: string, timer: number}>} */
  #holds = new Map();
  #play;
  #buttons;

  /** @param {(move: string) => void} play @param {HTMLButtonElement[]} buttons */
  constructor(play, buttons) {
    this.#play = play;
    this.#buttons = buttons;
  }

  /** @param {string | number} source A key's name or a pointer's id. @param {string} move */
  press(source, move) {
    this.release(source);
    const repeat = () => {
      if (this.#leader(move) === hold) this.#play(move);
    };
    const startRepeating = () => {
      hold.timer = setInterval(repeat, REPEAT_MS);
      repeat();
    };
    const hold = { move, timer: setTimeout(startRepeating, FIRST_REPEAT_MS) };
    this.#holds.set(source, hold);
    this.#light();
    this.#play(move);
  }

  /** @param {string | number} source */
  release(source) {
    clearInterval(this.#holds.get(source)?.timer);
    this.#holds.delete(source);
    this.#light();
  }

  releaseAll() {
    for (const source of this.#holds.keys()) this.release(source);
  }

  /** Only the newest hold on an axis repeats, so left and right never fight. @param {string} move */
  #leader(move) {
    return [...this.#holds.values()].findLast((hold) => (hold.move === "down") === (move === "down"));
  }

  #light() {
    const moves = [...this.#holds.values()].map((hold) => hold.move);
    for (const button of this.#buttons) button.classList.toggle("held", moves.includes(button.value));
  }
}

/**
 * Fills the pad with buttons. Calls play for each press of one or of an arrow key, and again while it is held.
 * @param {HTMLElement} pad @param {AbortSignal} signal @param {(move: string) => void} play
 * @returns {() => void} Lets go of everything that is held.
 */
export function startControls(pad, signal, play) {
  pad.innerHTML = BUTTONS;
  const buttons = [...pad.querySelectorAll("button")];
  const holds = new Holds(play, buttons);
  listenToKeys(holds, signal);
  for (const button of buttons) listenToButton(holds, button, play);

  // After any of these, the release goes elsewhere or is never reported.
  const releaseAll = () => holds.releaseAll();
  for (const type of ["blur", "visibilitychange", "contextmenu"])
    addEventListener(type, releaseAll, { signal });
  addEventListener("keydown", (event) => event.metaKey && releaseAll(), { signal });
  signal.addEventListener("abort", releaseAll);
  return releaseAll;
}

/** @param {Holds} holds @param {AbortSignal} signal */
function listenToKeys(holds, signal) {
  onGameKey(signal, (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    if (KEYS[event.key] && !event.repeat) holds.press(event.key, KEYS[event.key]);
  });
  addEventListener("keyup", (event) => holds.release(event.key), { signal });
}

/** @param {Holds} holds @param {HTMLButtonElement} button @param {(move: string) => void} play */
function listenToButton(holds, button, play) {
  button.onpointerdown = (event) => {
    if (event.button === 0) holds.press(event.pointerId, button.value);
  };
  button.onpointerup = button.onpointerleave = (event) => holds.release(event.pointerId);
  // A long press is a hold, not a call for a menu.
  button.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  // A click without a pointer comes from the keyboard or a screen reader.
  button.onclick = (event) => event.detail === 0 && play(button.value);
}
