/** @import { GameScreen, Lobby, Room, Screen } from "./types.js" */
/** @import { Connection, RequestError } from "./throwdown.js" */
import { setText } from "./dom.js";
import { showDuel } from "./duel.js";
import { ownURL } from "./router.js";
import { follow, mount } from "./screen.js";
import { showTetris } from "./tetris.js";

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

  /** @param {Room<unknown>} view */
  function onView(view) {
    const build = SCREENS[view.game] ?? leaveFor(subscribe === screen.server.open ? "" : id);
    show ??= build({ ...screen, signal: game.signal }, room, view);
    show(view);
  }

  /** @param {RequestError} error */
  function onError({ code, message }) {
    game.abort();
    game = new AbortController();
    show = undefined;
    const unknown = code === "not_found" || code === "bad_request";
    showDeadEnd(
      screen,
      unknown ? "There is no such game. It may have ended, or the link is incomplete." : message,
    );
  }

  const room = subscribe(id, onView, onError);
  screen.signal.addEventListener("abort", () => {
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

/** @param {Screen} screen @param {string} reason */
export function showDeadEnd(screen, reason) {
  setText(mount(screen, "dead-end", "Nothing here"), ".reason", reason);
}
