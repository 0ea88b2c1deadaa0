/** @import { Screen } from "../../types.js" */
/** @import { Tournament } from "../types.js" */
import { discoverGames } from "../../games/registry.js";
import { isLocalOnly, publicURL } from "../../shell/links.js";
import { onOnline, showWaiting } from "../../shell/notices.js";
import { showDeadEnd } from "../../shell/room.js";
import { mount } from "../../shell/screen.js";
import { find, setShown, setText } from "../../ui/dom.js";
import { clockOf, spacedCode } from "../format.js";
import { watchWhileHere } from "../presence.js";
import { describeTerms } from "../terms.js";
import { LINGER_MS, startFeatured } from "./featured.js";
import { setFitted } from "./fitted.js";
import { showResults } from "./podium.js";
import { showArrivals, showStandings } from "./standings.js";

const URGENT_SECONDS = 10;

/** Shows a tournament to a room full of people. It takes no input. @param {Screen} screen @param {string} id */
export async function showBigScreen(screen, id) {
  const { server, signal } = screen;
  keepAwake(signal);
  await discoverGames(server);
  if (signal.aborted) return;
  let life = new AbortController();
  /** @type {((view: Tournament) => void) | undefined} */
  let show;

  function takeDown() {
    life.abort();
    life = new AbortController();
    show = undefined;
    showWaiting(false);
  }

  function showMissing() {
    takeDown();
    showDeadEnd(screen, "There is no such tournament. It may be long over, or the link is incomplete.");
  }

  watchWhileHere(
    screen,
    id,
    (/** @type {Tournament} */ view) => {
      if (!view.code) return showMissing(); // the topic is of another kind
      showWaiting(false);
      show ??= startScreen({ ...screen, signal: life.signal }, id, view);
      show(view);
    },
    ({ code }) => (code === "unavailable" || code === "rate_limited" ? showWaiting(true) : showMissing()),
  );
  signal.addEventListener("abort", takeDown);
}

/** A browser drops the lock whenever the tab is hidden, and has none to give over plain HTTP. @param {AbortSignal} signal */
function keepAwake(signal) {
  async function lock() {
    if (document.hidden) return;
    const held = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) held?.release();
    else signal.addEventListener("abort", () => held?.release());
  }
  addEventListener("visibilitychange", lock, { signal });
  lock();
}

/** @param {Screen} screen @param {string} id @param {Tournament} first */
function startScreen(screen, id, first) {
  const page = mount(screen, "big-screen", first.title);
  setFitted(page, "h1 bdi", first.title);
  setText(page, ".big-title p", describeTerms(first));
  showJoin(find(page, ".big-join"), first.code, screen.signal);
  find(page, "a[download]", HTMLAnchorElement).href = `api/tournaments/${id}/standings.csv`;
  const showFeatured = startFeatured(screen, find(page, ".big-featured"), first.game);
  let latest = first;

  /** @param {Tournament["status"]} phase */
  function render(phase) {
    page.dataset.phase = phase;
    for (const part of page.querySelectorAll("[data-phases]")) {
      part.toggleAttribute("hidden", !part.matches(`[data-phases~=${phase}]`));
    }
    if (latest.ends_in === 0) setShown(page, ".big-join", false); // too late to be paired
    showClock(find(page, ".big-clock"), latest);
    if (phase === "ready") return showArrivals(find(page, ".big-arrivals"), latest);
    if (phase === "over") return showResults(find(page, ".big-results"), latest);
    showStandings(find(page, ".big-standings"), latest);
    showFeatured(latest);
  }

  addEventListener("resize", () => latest.status === "ready" && render("ready"), { signal: screen.signal });
  return (/** @type {Tournament} */ view) => {
    if (view.status === "over" && latest.status === "playing") setTimeout(render, LINGER_MS, "over");
    latest = view;
    const lastResultShows = view.status === "over" && page.dataset.phase === "playing";
    render(lastResultShows ? "playing" : view.status);
  };
}

/** @param {HTMLElement} box @param {string} code @param {AbortSignal} signal */
function showJoin(box, code, signal) {
  const address = publicURL("t");
  setFitted(box, ".big-address", address.replace(/^https?:\/\//, ""));
  setText(box, ".big-code", spacedCode(code));
  setShown(box, ".big-local", isLocalOnly(address));
  setShown(box, "img", !isLocalOnly(address));
  const loadQR = () => find(box, "img").setAttribute("src", `api/qr/t/${code}`);
  loadQR();
  onOnline(signal, loadQR); // the outage may have cut it short
}

/** @param {HTMLElement} clock @param {Tournament} view */
function showClock(clock, { status, ends_in, closes_in }) {
  const overtime = status === "playing" && closes_in !== undefined;
  const label = { ready: "Starting soon", playing: overtime ? "Overtime" : "", over: "Final standings" };
  setText(clock, "span", label[status]);
  setText(clock, "b", status === "playing" ? clockOf(closes_in ?? ends_in) : "");
  clock.classList.toggle("urgent", status === "playing" && ends_in <= URGENT_SECONDS);
}
