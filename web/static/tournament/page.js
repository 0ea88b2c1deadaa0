/** @import { Me, Screen } from "../types.js" */
/** @import { RequestError } from "../throwdown.js" */
/** @import { Tournament } from "./types.js" */

import { discoverGames } from "../games/registry.js";
import { setTitle, showError, showWaiting } from "../shell/notices.js";
import { showDeadEnd } from "../shell/room.js";
import { follow, mount } from "../shell/screen.js";
import { find, setShown } from "../ui/dom.js";
import { isolate } from "../ui/names.js";
import { startDesk } from "./desk.js";
import { startFeatured } from "./featured.js";
import { startHud } from "./hud.js";
import { startMatches } from "./matches.js";
import { watchWhileHere } from "./presence.js";
import { startSpotlight } from "./spotlight.js";
import { startStandings } from "./standings.js";

/** A tournament as its players, its host and its visitors see it. @param {Screen} screen @param {string} id */
export async function showTournament(screen, id) {
  await discoverGames(screen.server);
  if (screen.signal.aborted) return;
  const lost = new AbortController();
  screen.signal.addEventListener("abort", () => lost.abort());
  run({ ...screen, signal: lost.signal }, id, () => {
    lost.abort();
    showDeadEnd(screen, "There is no such tournament. It may be an old one, or the link is incomplete.");
  });
}

/** @param {Screen} screen @param {string} id @param {() => void} onMissing */
function run(screen, id, onMissing) {
  const page = mount(screen, "tournament", "Tournament");
  /** @type {Me} */
  let me;
  /** @type {Tournament | undefined} */
  let view;
  /** Whether the player's break is one that they did not ask for. */
  let idle = false;
  /** @type {import("./types.js").Ask} */
  const ask = (op, fields) => screen.server.request(op, { ...fields, topic: id }).then(() => {}, showError);
  const followMatches = startMatches(screen, find(page, ".current-match"), id, { onChange: render, onIdle });
  const showHud = startHud(find(page, ".hud"), ask);
  const showSpotlight = startSpotlight(find(page, ".spotlight"), ask);
  const showDesk = startDesk(screen, find(page, ".desk"), id, ask);
  const showFeatured = startFeatured(screen, find(page, ".featured-match"));
  const showStandings = startStandings(screen, find(page, ".ladder"), id, ask);

  for (const link of page.querySelectorAll(".csv"))
    link.setAttribute("href", `api/tournaments/${id}/standings.csv`);

  function render() {
    if (!view) return;
    const match = followMatches(view, me);
    page.hidden = false;
    page.classList.toggle("in-match", Boolean(match));
    const lounging = !match || view.host === me.id; // a host's controls stay, below their match
    setShown(page, ".lounge", lounging);
    showHud(view, me.id, match);
    showFeatured(match || view.standings[me.id]?.state === "playing" ? undefined : view);
    if (!lounging) return;
    showDesk(view, me.id);
    showStandings(view, me.id);
    if (match) return;
    setTitle(isolate(view.title));
    showSpotlight(view, me.id, idle);
  }

  /** @param {Tournament} view */
  const onBreak = ({ standings }) => standings[me.id]?.state === "break";

  function onIdle() {
    if (view?.status !== "playing" || view.closes_in || onBreak(view)) return;
    idle = true;
    ask("leave");
  }

  /** @param {RequestError} error */
  function onError({ code }) {
    if (code === "unavailable" || code === "rate_limited") showWaiting(true);
    else onMissing();
  }

  follow(screen, "me", (/** @type {Me} */ next) => {
    me = next;
    render();
  });
  watchWhileHere(
    screen,
    id,
    (/** @type {Tournament} */ next) => {
      if (view && onBreak(view) && !onBreak(next)) idle = false;
      view = next;
      if (!page.matches(".in-match")) showWaiting(false); // which is otherwise the match's to say
      render();
    },
    onError,
  );
  screen.signal.addEventListener("abort", () => showWaiting(false));
}
