/** @import { Me } from "./types.js" */
/** @import { Connection, RequestError } from "./throwdown.js" */
import { find, setShown, setText } from "./dom.js";
import { announce, complain } from "./notices.js";
import { titleOf } from "./screen.js";

/**
 * Shows the wait for a quick match on every screen. The server ends a wait when the player goes
 * offline, so the tab remembers it, and asks again after a reconnect or a reload.
 * @param {Connection} server @returns {() => void} What to call when the link's status changes.
 */
export function startQueue(server) {
  let newLink = true;
  let resuming = false;

  /** @param {Me} me */
  function resume(me) {
    /** @type {{game: string, rooms: string[]} | null} */
    const wait = JSON.parse(sessionStorage.getItem(keyOf(me)) ?? "null");
    if (!wait || me.queue || matchesOf(me).some((id) => !wait.rooms.includes(id))) return;
    resuming = true;
    server
      .request("queue", { game: wait.game })
      .catch((/** @type {RequestError} */ error) => {
        if (error.code === "offline") return;
        sessionStorage.removeItem(keyOf(me));
        complain(error);
      })
      .finally(() => {
        resuming = false;
      });
  }

  server.watch("me", (/** @type {Me} */ me) => {
    if (newLink) resume(me);
    newLink = false;
    if (me.queue || !resuming) remember(me);
    show(me);
  });
  find(document, "#queue button").onclick = () =>
    server.request("unqueue").then(() => announce("You have stopped looking for an opponent."), complain);
  return () => {
    newLink = true;
  };
}

/** @param {Me} me */
const keyOf = (me) => `throwdown.v1.queue.${me.id}`;

/** @param {Me} me */
const matchesOf = ({ rooms }) => Object.keys(rooms).filter((id) => rooms[id].players);

/** @param {Me} me */
function remember(me) {
  if (me.queue) sessionStorage.setItem(keyOf(me), JSON.stringify({ game: me.queue, rooms: matchesOf(me) }));
  else sessionStorage.removeItem(keyOf(me));
}

/** @param {Me} me */
function show({ queue }) {
  if (queue && find(document, "#queue").hidden) announce("Looking for an opponent.");
  if (!queue && document.activeElement?.closest("#queue")) find(document, "main").focus();
  setShown(document, "#queue", queue);
  setText(document, "#queue small", queue ? titleOf(queue) : "");
}
