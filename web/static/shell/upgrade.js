// Moves a tab that has stayed open to the client that the server has now.

/** @import { Me } from "../types.js" */
/** @import { Connection } from "../throwdown.js" */
import { isOn } from "../connection/news.js";
import { BUNDLE } from "../ui/assets.js";
import { takesText } from "../ui/dom.js";
import { keepsPlayer } from "./cookies.js";
import { onOnline } from "./notices.js";
import { currentPath } from "./router.js";

/** A cluster's last old node can stop without this tab's link dropping. */
const CHECK_MS = 5 * 60_000;
/** How long a moment must have been safe, with no input, before the page reloads. */
const CALM_MS = 3000;
/** The least time from one reload to the next. */
const RELOAD_GAP_MS = 10_000;
const POLL_MS = 250;
/** The screens that come back from a reload as they were, and on which no game is played but a match. */
const RESTFUL = /^(|watch|t|(join|t|tournament)\/.+)$/;

/** The fields of screens that the player has typed in. @type {WeakSet<EventTarget>} */
const typedIn = new WeakSet();

/** Reloads at a calm moment once no server has this tab's release. @param {Connection} server */
export function followUpgrades(server) {
  /** @type {Me | undefined} */
  let me;
  let outdated = false;
  let calmSince = 0;

  function disturb() {
    calmSince = performance.now();
  }

  function isCalm() {
    const fragile = document.fullscreenElement || document.querySelector("dialog[open]");
    if (!me || isEngaged(me) || !RESTFUL.test(currentPath()) || fragile || !mayReload()) disturb();
    return performance.now() - calmSince >= CALM_MS;
  }

  async function check() {
    if (outdated || (await probe())?.status !== 404) return;
    outdated = true;
    disturb();
    reloadOnce(isCalm);
  }

  server.watch("me", (/** @type {Me} */ next) => {
    me = next;
  });
  for (const type of ["keydown", "pointerdown", "wheel", "scroll"]) addEventListener(type, disturb, true);
  addEventListener("input", ({ target }) => target && takesText(target) && typedIn.add(target), true);
  onOnline(new AbortController().signal, check);
  setInterval(check, CHECK_MS);
}

/**
 * Call when a part of the client has failed to load, which a browser may never try again. The page reloads when it next
 * hears the server, or without waiting if the part went with an upgrade. @param {AbortSignal} signal Calls that off.
 */
export async function reloadWhenItHelps(signal) {
  onOnline(signal, () => location.reload());
  const answer = await probe();
  if (answer?.status === 404 || answer?.redirected) reloadOnce(() => !signal.aborted && mayReload());
}

/** Asks for a file of this release. A node of another redirects the request, and it ends in a 404 if all do. */
function probe() {
  return fetch(`${BUNDLE}icon.svg`, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
}

/** @param {() => boolean} ready */
function reloadOnce(ready) {
  if (ready()) location.reload();
  else setTimeout(reloadOnce, POLL_MS, ready);
}

/** Whether the player is in a match, or one may begin at any moment. @param {Me} me */
function isEngaged({ queue, rooms, challenges }) {
  return Boolean(queue) || Object.values(rooms).some(isOn) || Object.values(challenges).some(({ to }) => to);
}

/** Whether a reload would find the server, keep the player and their text, and not be one of a series. */
function mayReload() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const tooSoon = arrival?.type === "reload" && performance.now() < RELOAD_GAP_MS;
  return !tooSoon && document.body.dataset.link !== "reconnecting" && !isTyping() && keepsPlayer();
}

function isTyping() {
  const unsavedName = document.querySelector("#name-form button:not([hidden])");
  const drafts = [...document.querySelectorAll("input")].filter(
    (field) => field.closest("main") && field.value,
  );
  return (
    takesText(document.activeElement) || Boolean(unsavedName) || drafts.some((field) => typedIn.has(field))
  );
}
