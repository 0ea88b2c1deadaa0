/** @import { Challenge, Me } from "../types.js" */
/** @import { Connection } from "../throwdown.js" */

import { isOn, matchWith } from "../connection/news.js";
import { discoverGames, hostedGame, registry } from "../games/registry.js";
import { find, setRows, setShown, setText } from "../ui/dom.js";
import { isolate, tag } from "../ui/names.js";
import { startMatchCards } from "./match-cards.js";
import { announce, flagTitle, showError, toast } from "./notices.js";
import { currentPath, go } from "./router.js";
import { termsOf } from "./screen.js";

/** Whether a match began while the tab was hidden, and the player has not looked since. */
let unseenMatch = false;

/**
 * Shows challenges and matches on every screen, and goes to a match that begins.
 * @param {Connection} server @returns {() => void} What to call when the screen changes.
 */
export function startInbox(server) {
  const refreshCards = startMatchCards(server, isOnScreen);
  /** @type {Me | undefined} */
  let me;
  const refresh = () => me && render(server, me);

  server.watch("me", (/** @type {Me} */ next) => {
    const previous = me;
    me = next;
    if (previous?.id === next.id) {
      reportChallenges(server, previous, next);
      reportMatches(previous, next);
    }
    refresh();
    const unknown = Object.values(next.challenges).some(({ game }) => !hostedGame(game));
    if (unknown) discoverGames(server).then(refresh);
  });
  addEventListener("visibilitychange", refresh);
  return () => {
    refresh();
    refreshCards();
  };
}

/** @param {Me} me */
function runningMatches(me) {
  return new Map(Object.entries(me.rooms).filter(([, room]) => isOn(room)));
}

/** @param {string} id @param {string} [tournament] The one that paired it. */
function isOnScreen(id, tournament) {
  const [, shown] = currentPath().split("/");
  return shown !== undefined && (shown === id || shown === tournament);
}

/**
 * Goes to a match that has just begun, unless the player is in the middle of another.
 * A tournament's page opens and announces its own. @param {Me} previous @param {Me} me
 */
function reportMatches(previous, me) {
  const before = runningMatches(previous);
  const now = runningMatches(me);
  const begun = [...now.keys()].find((id) => !before.has(id));
  if (begun) unseenMatch = true;
  if (begun && !me.rooms[begun].tournament) {
    announce(`${matchWith(me.rooms[begun])} has begun.`);
    if (![...now].some(([id, { tournament }]) => isOnScreen(id, tournament))) go(`match/${begun}`);
  }
  for (const [id, room] of before) {
    if (me.rooms[id]?.over && !isOnScreen(id, room.tournament)) toast(`${matchWith(room)} is over.`);
  }
}

/** @param {Connection} server @param {Me} previous @param {Me} me */
function reportChallenges(server, previous, me) {
  for (const [id, { from }] of Object.entries(me.challenges)) {
    if (!previous.challenges[id] && from.id !== me.id) announce(`${isolate(from.name)} challenges you.`);
  }
  for (const [id, { from, to }] of Object.entries(previous.challenges)) {
    if (me.challenges[id] || from.id !== me.id || !to) continue;
    const peeked = server.request("peek", { challenge: id }).catch(() => ({ status: "unknown" }));
    peeked.then(({ status }) => {
      if (status === "declined") toast(`${isolate(to.name)} declined your challenge.`);
      if (status === "expired") toast(`${isolate(to.name)} did not answer your challenge.`);
    });
  }
}

/** @param {Connection} server @param {Me} me */
function render(server, me) {
  const challenges = Object.entries(me.challenges).filter(([, { to }]) => to);
  setRows(find(document, "#challenges"), "challenge", challenges, (card, challenge, id) => {
    describeChallenge(card, challenge, challenge.from.id === me.id);
    find(card, ".decline").onclick = () => server.request("decline", { challenge: id }).catch(showError);
    find(card, ".accept").onclick = () =>
      server.request("accept", { challenge: id }).then(({ topic }) => go(`match/${topic}`), showError);
  });
  const challenger = challenges.find(([, { from }]) => from.id !== me.id)?.[1].from;
  unseenMatch &&= document.hidden && runningMatches(me).size > 0;
  if (unseenMatch) flagTitle("Your match has begun!");
  else flagTitle(challenger ? `${isolate(challenger.name)} challenges you!` : "");
}

/** @param {HTMLElement} card @param {Challenge} challenge @param {boolean} mine */
function describeChallenge(card, { game, options, from, to }, mine) {
  card.classList.toggle("urgent", !mine);
  const other = mine && to ? to : from;
  setText(card, "bdi", other.name);
  setText(card, ".tag", tag(other.id));
  setText(card, ".verb", mine ? "has your challenge…" : "challenges you!");
  setText(card, "small", termsOf({ game, options }));
  const { navLabel, choiceLabel } = registry.get(game) ?? {};
  setText(card, ".brief", termsOf({ game, options }, navLabel ?? choiceLabel));
  setText(card, ".decline", mine ? "Withdraw" : "Decline");
  setShown(card, ".accept", !mine);
}
