/** @import { Screen } from "../types.js" */
/** @import { OnError, OnView, Subscription, Tournament } from "../throwdown.js" */
import { showTournamentStalled } from "../shell/notices.js";

/** A glance at another tab is not an absence. */
const HIDDEN_MS = 10_000;

/**
 * Watches a tournament except while the tab stays hidden, because it pairs whoever watches it.
 * @param {Screen} screen @param {string} id @param {OnView<Tournament>} onView @param {OnError} onError
 */
export function watchWhileHere({ server, signal }, id, onView, onError) {
  /** @type {Subscription | undefined} */
  let watching = server.watch(id, show, onError);
  let timer = 0;

  /** @type {OnView<Tournament>} */
  function show(view, events) {
    showTournamentStalled(Boolean(view.stalled));
    onView(view, events);
  }

  function stop() {
    showTournamentStalled(false);
    clearTimeout(timer);
    watching?.stop();
    watching = undefined;
  }

  function update() {
    clearTimeout(timer);
    if (document.hidden) timer = setTimeout(stop, HIDDEN_MS);
    else watching ??= server.watch(id, show, onError);
  }

  update();
  addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", stop);
}
