/** @import { Me, Room, Screen } from "../types.js" */
/** @import { Connection } from "../throwdown.js" */
/** @import { Tournament } from "./types.js" */

import { isOn, matchWith } from "../connection/news.js";
import { hasPart, hostedGame, loadPart, titleOf } from "../games/registry.js";
import { ownSeat } from "../match/seats.js";
import { interruptInput } from "../shell/input.js";
import { announce } from "../shell/notices.js";
import { showRoom } from "../shell/room.js";
import { ownURL } from "../shell/router.js";
import { takesText } from "../ui/dom.js";
import { startIdleWatch } from "./idle.js";

/** How long a result stays. The next match waits 10 s at most for its players. */
const RESULT_MS = 2200;
/** A list of ranks takes longer to read. */
const RANKS_MS = 3500;

/**
 * Shows the player's matches in a box, one after another, and each result for a moment.
 * @param {Screen} screen @param {HTMLElement} box @param {string} tournament
 * @param {{onChange: () => void, onIdle: () => void}} listeners For when a match has left the box, and when one ends unplayed.
 * @returns {(view: Tournament, me: Me) => string | undefined} Returns the room that is in the box.
 */
export function startMatches({ server, signal }, box, tournament, { onChange, onIdle }) {
  /** @type {{id: string, life: AbortController} | undefined} */
  let shown;
  /** The views of the tournament and of the player may still name a match that is done with. @type {Set<string>} */
  const done = new Set();
  let timer = 0;
  let arriving = true;
  const idle = startIdleWatch(signal, onIdle);

  function close() {
    clearTimeout(timer);
    timer = 0;
    shown?.life.abort();
    shown = undefined;
    box.replaceChildren();
  }

  /** @param {number} ms */
  function moveOnIn(ms) {
    timer ||= setTimeout(() => {
      close();
      scrollTo(0, 0);
      onChange();
    }, ms);
  }

  /** @param {string} id @param {Room<unknown>} room */
  function noteEnd(id, room) {
    if (ownSeat(room)?.out) idle.end(room); // well before the next pairing
    if (ownSeat(room) && room.status !== "over") return;
    done.add(id);
    if (!ownSeat(room)) return moveOnIn(0);
    idle.end(room);
    moveOnIn(Object.keys(room.seats).length > 2 ? RANKS_MS : RESULT_MS);
  }

  /** A room that cannot be found may be one that is yet to be made, so it is asked for again. @type {Connection["open"]} */
  const watch = (id, onView, onError) =>
    server.watch(
      id,
      (/** @type {Room<any>} */ room, /** @type {any[]} */ events) => {
        onView(room, events);
        noteEnd(id, room);
      },
      (error) => (["not_found", "gone"].includes(error.code) ? moveOnIn(500) : onError?.(error)),
    );

  /** @param {string} id @param {string} game */
  function open(id, game) {
    shown = { id, life: new AbortController() };
    const screen = { server, root: box, signal: shown.life.signal };
    const page = !hasPart(game, "play") && hostedGame(game)?.page;
    if (takesText(document.activeElement)) interruptInput();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    scrollTo(0, 0);
    if (!page) return showRoom(screen, watch, id);
    screen.signal.addEventListener("abort", watch(id, () => {}).stop);
    const frame = box.appendChild(frameOf(`${page}?room=${id}`, titleOf(game)));
    frame.addEventListener("load", () => frame.contentWindow && idle.listenTo(frame.contentWindow));
  }

  signal.addEventListener("abort", close);
  return (view, me) => {
    if (arriving) preload(view.game);
    const listed = Object.keys(me.rooms).filter(
      (id) => me.rooms[id].tournament === tournament && isOn(me.rooms[id]),
    );
    const due = [...listed, view.match].find((id) => id && !done.has(id));
    if (view.removed) close();
    else if (due && !shown) {
      if (!arriving) idle.begin(); // after a reload, most of the match may be behind them
      open(due, view.game);
      announce(`${matchWith(me.rooms[due] ?? view)} has begun.`);
    }
    arriving = false;
    return shown?.id;
  };
}

/** The first match's clock would not wait for its screen to load. That screen reports a failure. @param {string} game */
function preload(game) {
  loadPart(game, hasPart(game, "play") ? "play" : "mount").catch(() => {});
}

/** A game's own page is framed, since going there would leave the tournament. @param {string} path @param {string} title */
function frameOf(path, title) {
  const frame = Object.assign(document.createElement("iframe"), { src: ownURL(path), title });
  frame.className = "fills-screen";
  frame.onload = () => frame.focus();
  return frame;
}
