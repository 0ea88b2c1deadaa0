/** @import { Me } from "../types.js" */
/** @import { Connection, RequestError } from "../throwdown.js" */

import { titleOf } from "../games/registry.js";
import { find, setShown, setText } from "../ui/dom.js";
import { announce, showError } from "./notices.js";

/** @typedef {{game: string, rooms: string[], over?: string[]}} Wait With the player's matches, and the finished ones. */

let asking = false;

/**
 * Asks for a quick match, one request at a time: a second could arrive after the first has found its match.
 * @param {Connection} server @param {string} game
 */
export async function joinQueue(server, game) {
  if (asking) return;
  asking = true;
  await server.request("queue", { game }).catch(showError);
  asking = false;
}

/**
 * Shows the wait for a quick match on every screen. The server ends a wait when the player goes
 * offline, so the tab remembers it, and asks again after a reconnect or a reload.
 * A match that opens from any source ends the wait, or a stranger would be paired with a busy player.
 * @param {Connection} server @returns {() => void} What to call when the link's status changes.
 */
export function startQueue(server) {
  let newLink = true;
  let resuming = false;

  /** @param {Me} me @param {Wait} wait */
  function resume(me, wait) {
    resuming = true;
    server
      .request("queue", { game: wait.game })
      .catch((/** @type {RequestError} */ error) => {
        if (error.code === "offline") return;
        sessionStorage.removeItem(keyOf(me));
        showError(error);
      })
      .finally(() => {
        resuming = false;
      });
  }

  server.watch("me", (/** @type {Me} */ me) => {
    /** @type {Wait | null} */
    const wait = JSON.parse(sessionStorage.getItem(keyOf(me)) ?? "null");
    const served = wait && hasNewMatch(me, wait);
    if (newLink && wait && !served && !me.queue) resume(me, wait);
    newLink = false;
    // The wait stays as it was remembered, so if this fails the next view tries again.
    if (served && me.queue) server.request("unqueue").catch(() => {});
    else if (me.queue || !resuming) remember(me);
    show(me);
  });
  find(document, "#queue button").onclick = () =>
    server.request("unqueue").then(() => announce("You have stopped looking for an opponent."), showError);
  return () => {
    newLink = true;
  };
}

/** @param {Me} me */
const keyOf = (me) => `throwdown.v1.queue.${me.id}`;

/** @param {Me} me */
const matchesOf = ({ rooms }) => Object.keys(rooms).filter((id) => rooms[id].players && !rooms[id].ready);

/** A rematch counts, though it keeps its room. @param {Me} me @param {Wait} wait */
const hasNewMatch = (me, { rooms, over }) =>
  matchesOf(me).some((id) => !rooms.includes(id) || (over?.includes(id) && !me.rooms[id].over));

/** @param {Me} me */
function remember(me) {
  const rooms = matchesOf(me);
  const over = rooms.filter((id) => me.rooms[id].over);
  if (me.queue) sessionStorage.setItem(keyOf(me), JSON.stringify({ game: me.queue, rooms, over }));
  else sessionStorage.removeItem(keyOf(me));
}

/** @param {Me} me */
function show({ queue }) {
  if (queue && find(document, "#queue").hidden) announce("Looking for an opponent.");
  if (!queue && document.activeElement?.closest("#queue")) find(document, "main").focus();
  setShown(document, "#queue", queue);
  setText(document, "#queue small", queue ? titleOf(queue) : "");
}
