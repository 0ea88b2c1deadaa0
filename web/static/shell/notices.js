/** @import { RequestError, Status } from "../throwdown.js" */
/** @import { Room } from "../types.js" */
import { find, setShown, setText } from "../ui/dom.js";

const TOAST_MS = 6000;
/** How long word of a busy server outlasts its cause, which may come and go with every save. */
const SLOWED_MS = 3000;
let toastTimer = 0;
let screenTitle = "";
let callToAction = "";
let link = { status: /** @type {Status} */ ("online"), reason: "" };
let waitingForGame = false;
let tournamentStalled = false;
let slowed = { text: "", timer: 0 };
const linkEvents = new EventTarget();

/** Shows a passing message, and reads it to screen readers. @param {string} text */
export function toast(text) {
  setText(document, "#toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(document, "#toast", ""), TOAST_MS);
}

/** Tells the player why a request failed. @param {RequestError} error */
export function showError(error) {
  toast(error.message);
}

/** Like showError, but quiet about a move that merely came too late. @param {RequestError} error */
export function showMoveError(error) {
  if (!["stale_round", "not_allowed", "offline"].includes(error.code)) showError(error);
}

/** Reads to screen readers what others see. @param {string} text */
export function announce(text) {
  find(document, "#announcer").textContent = text;
}

/** @param {Status} status @param {string} reason */
export function showStatus(status, reason) {
  const wasDown = link.status !== "online";
  link = { status, reason };
  if (status !== "online") linkEvents.dispatchEvent(new Event("outage"));
  else if (wasDown) linkEvents.dispatchEvent(new Event("online"));
  showBanner();
}

/** Calls back whenever the link is found to be down. @param {AbortSignal} signal @param {() => void} listener */
export function onOutage(signal, listener) {
  linkEvents.addEventListener("outage", listener, { signal });
}

/** Calls back whenever the link comes back after an outage. @param {AbortSignal} signal @param {() => void} listener */
export function onOnline(signal, listener) {
  linkEvents.addEventListener("online", listener, { signal });
}

/** Says that the screen's game is out of reach, though the link may be up. @param {boolean} waiting */
export function showWaiting(waiting) {
  if (waiting === waitingForGame) return;
  waitingForGame = waiting;
  showBanner();
}

/** Says why a room's game stands still, if its view is `slowed`. Without a view, stops at once. @param {Room<unknown>} [view] */
export function showSlowed(view) {
  if (view && !view.slowed) {
    if (slowed.text) slowed.timer ||= setTimeout(() => showSlowed(), SLOWED_MS);
    return;
  }
  clearTimeout(slowed.timer);
  const text = view ? `The server is busy. ${view.you ? "Your" : "This"} game waits until it is saved.` : "";
  slowed = { text, timer: 0 };
  showBanner();
}

/** Says that the screen's tournament is `stalled`. Its matches may go on meanwhile. @param {boolean} stalled */
export function showTournamentStalled(stalled) {
  if (stalled === tournamentStalled) return;
  tournamentStalled = stalled;
  showBanner();
}

function showBanner() {
  const state = link.status === "online" && waitingForGame ? "waiting" : link.status;
  const texts = {
    online: tournamentStalled ? "Waiting for the tournament…" : slowed.text,
    waiting: "Waiting for the game…",
    reconnecting: `Reconnecting… ${link.reason}`,
    closed: `Disconnected. Reload the page to go on. ${link.reason}`,
  };
  setText(document, "#link-status span", texts[state]);
  setShown(document, "#link-status span", texts[state]);
  document.body.dataset.link = state;
}

/** Names the screen in the tab's title. @param {string} title */
export function setTitle(title) {
  screenTitle = title;
  document.title = [callToAction || screenTitle, "Throwdown"].filter(Boolean).join(" · ");
}

/** Takes over the tab's title until called with nothing to say. @param {string} text */
export function flagTitle(text) {
  callToAction = text;
  setTitle(screenTitle);
}
