/** @import { Challenge, Me, MyRoom } from "./types.js" */
/** @import { Connection, Subscription } from "./throwdown.js" */
import { find, setRows, setShown, setText } from "./dom.js";
import { tag } from "./names.js";
import { announce, complain, flagTitle, toast } from "./notices.js";
import { currentPath, go, setLink } from "./router.js";
import { termsOf } from "./screen.js";

/** Whether a match began while the tab was hidden, and the player has not looked since. */
let unseenMatch = false;

/**
 * Shows challenges and running matches on every screen, and keeps the player present in those matches.
 * @param {Connection} server @returns {() => void} What to call when the screen changes.
 */
export function startInbox(server) {
  /** @type {Map<string, Subscription>} */
  const attended = new Map();
  /** @type {Me | undefined} */
  let me;
  const refresh = () => me && render(server, me);

  server.watch("me", (/** @type {Me} */ next) => {
    const previous = me;
    me = next;
    if (previous) {
      reportChallenges(server, previous, next);
      reportMatches(previous, next);
    }
    attend(server, attended, runningMatches(next));
    refresh();
  });
  addEventListener("visibilitychange", refresh);
  return refresh;
}

/** Lists the other players of a match by name. @param {MyRoom} room */
export function opponents(room) {
  return Object.values(room.players ?? {})
    .map(({ name }) => name)
    .join(", ");
}

/** @param {Me} me */
function runningMatches(me) {
  return new Map(Object.entries(me.rooms).filter(([, room]) => room.players && !room.over));
}

/** @param {string} id */
function isOnScreen(id) {
  return currentPath().endsWith(`/${id}`);
}

/** @param {Connection} server @param {Map<string, Subscription>} attended @param {Map<string, MyRoom>} running */
function attend(server, attended, running) {
  for (const [id, subscription] of attended) {
    if (running.has(id)) continue;
    subscription.stop();
    attended.delete(id);
  }
  const ignoreViews = () => {};
  for (const id of running.keys()) if (!attended.has(id)) attended.set(id, server.watch(id, ignoreViews));
}

/** Goes to a match that has just begun, unless the player is in the middle of another. @param {Me} previous @param {Me} me */
function reportMatches(previous, me) {
  const before = runningMatches(previous);
  const now = runningMatches(me);
  const begun = [...now.keys()].find((id) => !before.has(id));
  if (begun) {
    unseenMatch = true;
    announce(`Your match with ${opponents(me.rooms[begun])} has begun.`);
  }
  if (begun && ![...now.keys()].some(isOnScreen)) go(`match/${begun}`);
  for (const [id, room] of before) {
    if (me.rooms[id]?.over && !isOnScreen(id)) toast(`Your match with ${opponents(room)} is over.`);
  }
}

/** @param {Connection} server @param {Me} previous @param {Me} me */
function reportChallenges(server, previous, me) {
  for (const [id, { from }] of Object.entries(me.challenges)) {
    if (!previous.challenges[id] && from.id !== me.id) announce(`${from.name} challenges you.`);
  }
  for (const [id, { from, to }] of Object.entries(previous.challenges)) {
    if (me.challenges[id] || from.id !== me.id || !to) continue;
    const peeked = server.request("peek", { challenge: id }).catch(() => ({ status: "unknown" }));
    peeked.then(({ status }) => {
      if (status === "declined") toast(`${to.name} declined your challenge.`);
      if (status === "expired") toast(`${to.name} did not answer your challenge.`);
    });
  }
}

/** @param {Connection} server @param {Me} me */
function render(server, me) {
  const challenges = Object.entries(me.challenges).filter(([, { to }]) => to);
  setRows(find(document, "#challenges"), "challenge", challenges, (card, challenge, id) => {
    describeChallenge(card, challenge, challenge.from.id === me.id);
    find(card, ".decline").onclick = () => server.request("decline", { challenge: id }).catch(complain);
    find(card, ".accept").onclick = () =>
      server.request("accept", { challenge: id }).then(({ topic }) => go(`match/${topic}`), complain);
  });
  const challenger = challenges.find(([, { from }]) => from.id !== me.id)?.[1].from;
  unseenMatch &&= document.hidden && runningMatches(me).size > 0;
  if (unseenMatch) flagTitle("Your match has begun!");
  else flagTitle(challenger ? `${challenger.name} challenges you!` : "");

  const elsewhere = [...runningMatches(me)].filter(([id]) => !isOnScreen(id));
  setRows(find(document, "#running"), "running-match", elsewhere, (card, room, id) => {
    setText(card, "bdi", opponents(room));
    setLink(find(card, "a", HTMLAnchorElement), `match/${id}`);
  });
}

/** @param {HTMLElement} card @param {Challenge} challenge @param {boolean} mine */
function describeChallenge(card, { game, options, from, to }, mine) {
  card.classList.toggle("urgent", !mine);
  const other = mine && to ? to : from;
  setText(card, "bdi", other.name);
  setText(card, ".tag", tag(other.id));
  setText(card, ".verb", mine ? "has your challenge…" : "challenges you!");
  setText(card, "small", termsOf({ game, options }));
  setText(card, ".decline", mine ? "Withdraw" : "Decline");
  setShown(card, ".accept", !mine);
}
