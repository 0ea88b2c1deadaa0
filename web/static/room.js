/** @import { GameScreen, Lobby, Room, Screen } from "./types.js" */
/** @import { Connection, Subscription } from "./throwdown.js" */
import { setText } from "./dom.js";
import { showDuel } from "./duel.js";
import { onOutage, showWaiting } from "./notices.js";
import { ownURL } from "./router.js";
import { follow, mount } from "./screen.js";
import { showTetris } from "./tetris.js";
import { RequestError } from "./throwdown.js";

/** How long a screen may stay empty before it says why. */
const SLOW_MS = 1000;

/** @type {Record<string, GameScreen>} */
const SCREENS = { rpsls: showDuel, rps: showDuel, tetris: showTetris };

/**
 * Shows a room on its game's screen, as a player or a spectator: the view tells which.
 * @param {Screen} screen @param {Connection["watch"]} subscribe @param {string} id
 */
export function showRoom(screen, subscribe, id) {
  let game = new AbortController();
  /** @type {((view: Room<unknown>) => void) | undefined} */
  let show;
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

  /** @param {Room<unknown>} view */
  function onView(view) {
    setWaiting(false);
    const build = SCREENS[view.game] ?? leaveFor(subscribe === screen.server.open ? "" : id);
    show ??= build({ ...screen, signal: game.signal }, { ...room, request }, view);
    show(view);
  }

  /** @param {RequestError} error */
  function onError({ code, message }) {
    const willRetry = code === "unavailable" || code === "rate_limited";
    setWaiting(willRetry);
    if (willRetry && show) return;
    game.abort();
    game = new AbortController();
    show = undefined;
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
    room.stop();
    game.abort();
  });
}

/**
 * Leads to a game's own page, which takes this screen's place in the history, so that Back skips it.
 * @param {string} id The room, or "" for the player's solo room. @returns {GameScreen}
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

/** @param {Screen} screen @param {string} reason @param {string} [title] */
export function showDeadEnd(screen, reason, title = "Nothing here") {
  const page = mount(screen, "dead-end", title);
  setText(page, "h1", title);
  setText(page, ".reason", reason);
}
