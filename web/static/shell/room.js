/** @import { Draw, Parts } from "../games/types.js" */
/** @import { Lobby, Room, Screen } from "../types.js" */
/** @import { Connection, Subscription } from "../throwdown.js" */

import { discoverGames, hasPart, hostedGame, loadPart } from "../games/registry.js";
import { RequestError } from "../throwdown.js";
import { withAssets } from "../ui/assets.js";
import { setText } from "../ui/dom.js";
import { onOutage, showSlowed, showWaiting } from "./notices.js";
import { ownURL } from "./router.js";
import { follow, mount } from "./screen.js";
import { reloadWhenItHelps } from "./upgrade.js";

/** How long a screen may stay empty before it says why. */
const SLOW_MS = 1000;

/** @template Module @param {Promise<Module>} module */
export const withMatch = (module) =>
  withAssets(module, import.meta.url, "../match/match.html", "../match/match.css", "../match/pass-on.css");

/**
 * Shows a room on its game's screen, as a player or a spectator: the view tells which.
 * @param {Screen} screen @param {Connection["open"]} subscribe @param {string} id
 */
export function showRoom(screen, subscribe, id) {
  let game = new AbortController();
  /** @type {Draw | undefined} */
  let show;
  /** @type {Room<unknown>} */
  let latest;
  let loading = false;
  // A room whose server has died takes some seconds longer to come back than the link does.
  let waiting = false;
  const slow = setTimeout(setWaiting, SLOW_MS, true);
  onOutage(screen.signal, () => show && setWaiting(true));

  /** @param {boolean} now */
  function setWaiting(now) {
    clearTimeout(slow);
    waiting = now;
    showWaiting(now);
  }

  /** Moves made blind would all be played when the game is back. @type {Subscription["request"]} */
  function request(op, fields) {
    if (!waiting) return room.request(op, fields);
    return Promise.reject(new RequestError("offline", "The game is out of reach just now."));
  }

  /** @type {Subscription["send"]} */
  const send = (move, args) => (waiting ? 0 : room.send(move, args));

  /** @type {Draw} */
  function onView(view, events) {
    latest = view;
    showSlowed(view);
    if (show) {
      setWaiting(Boolean(view.stalled));
      show(view, events);
    } else if (!loading) load(game.signal);
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    loading = true;
    const build = await screenFor(screen.server, latest, subscribe === screen.server.open ? "" : id).catch(
      () => undefined,
    );
    if (signal.aborted) return;
    setWaiting(Boolean(build && latest.stalled));
    if (!build) return showUnloaded(screen);
    show = build({ ...screen, signal }, { ...room, request, send }, latest);
    show(latest, []);
  }

  /** @param {RequestError} error */
  function onError({ code, message }) {
    const willRetry = code === "unavailable" || code === "rate_limited";
    setWaiting(willRetry);
    showSlowed();
    if (willRetry && show) return;
    game.abort();
    game = new AbortController();
    show = undefined;
    loading = false;
    const unknown = code === "not_found" || code === "bad_request";
    showDeadEnd(
      screen,
      unknown ? "There is no such game. It may have ended, or the link is incomplete." : message,
      willRetry ? "One moment" : undefined,
    );
  }

  const room = subscribe(id, onView, onError);
  screen.signal.addEventListener("abort", () => {
    setWaiting(false);
    showSlowed();
    room.stop();
    game.abort();
  });
}

/**
 * Loads a game's own screen, the shell's screen around its drawing module, or the way to its own page.
 * @param {Connection} server @param {Room<unknown>} view @param {string} id As for leaveFor.
 * @returns {Promise<Parts["play"] | undefined>}
 */
async function screenFor(server, { game, seats }, id) {
  if (hasPart(game, "play")) {
    const [play, match] = await Promise.all([
      loadPart(game, "play"),
      seats.b && withMatch(import("../match/duties.js")),
    ]);
    return play && ((screen, room, first) => play(screen, room, first, match?.startDuties));
  }
  await discoverGames(server);
  if (hostedGame(game)?.page || !hasPart(game, "mount")) return leaveFor(id);
  loadPart(game, "mount").catch(() => {}); // to have it on its way: the stage reports a failure
  return (await withMatch(import("../match/match.js"))).play;
}

/**
 * Leads to a game's own page, which takes this screen's place in the history, so that Back skips it.
 * @param {string} id The room, or "" for the player's solo room. @returns {Parts["play"]}
 */
function leaveFor(id) {
  return (screen, _room, { game }) => {
    let leaving = false;
    follow(screen, "lobby", async (/** @type {Lobby} */ { games }) => {
      if (leaving) return;
      leaving = true;
      const page = games[game]?.page;
      if (!page) return showDeadEnd(screen, `This page cannot draw the game “${game}”.`);
      const room = id || (await screen.server.request("open", { game }).catch(() => undefined))?.topic;
      if (!room) leaving = false;
      else if (!screen.signal.aborted) location.replace(ownURL(`${page}?room=${room}`));
    });
    return () => {};
  };
}

/** @param {Screen} screen */
export function showUnloaded(screen) {
  showDeadEnd(screen, "This screen could not be loaded. Reload the page once you are connected.");
  reloadWhenItHelps(screen.signal);
}

/** @param {Screen} screen @param {string} reason @param {string} [title] */
export function showDeadEnd(screen, reason, title = "Nothing here") {
  const page = mount(screen, "dead-end", title);
  setText(page, "h1", title);
  setText(page, ".reason", reason);
}
