/** @import { RequestError, Status } from "./throwdown.js" */
import { find, setShown, setText } from "./dom.js";

const TOAST_MS = 6000;
let toastTimer = 0;
let screenTitle = "";
let callToAction = "";
let link = { status: /** @type {Status} */ ("online"), reason: "" };
let waitingForGame = false;
const outages = new EventTarget();

/** Shows a passing message, and reads it to screen readers. @param {string} text */
export function toast(text) {
  setText(document, "#toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(document, "#toast", ""), TOAST_MS);
}

/** Tells the player why a request failed. @param {RequestError} error */
export function complain(error) {
  toast(error.message);
}

/** Like complain, but quiet about a move that merely came too late. @param {RequestError} error */
export function complainOfMove(error) {
  if (!["stale_round", "not_allowed", "offline"].includes(error.code)) complain(error);
}

/** Reads to screen readers what others see. @param {string} text */
export function announce(text) {
  find(document, "#announcer").textContent = text;
}

/** @param {Status} status @param {string} reason */
export function showStatus(status, reason) {
  link = { status, reason };
  if (status !== "online") outages.dispatchEvent(new Event("outage"));
  showBanner();
}

/** Calls back whenever the link is found to be down. @param {AbortSignal} signal @param {() => void} listener */
export function onOutage(signal, listener) {
  outages.addEventListener("outage", listener, { signal });
}

/** Says that the screen's game is out of reach, though the link may be up. @param {boolean} waiting */
export function showWaiting(waiting) {
  if (waiting === waitingForGame) return;
  waitingForGame = waiting;
  showBanner();
}

function showBanner() {
  const state = link.status === "online" && waitingForGame ? "waiting" : link.status;
  const texts = {
    online: "",
    waiting: "Waiting for the game…",
    reconnecting: `Reconnecting… ${link.reason}`,
    closed: `Disconnected. Reload the page to go on. ${link.reason}`,
  };
  setText(document, "#link-status span", texts[state]);
  setShown(document, "#link-status span", state !== "online");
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
