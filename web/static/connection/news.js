/** @import { Me, MyRoom } from "../types.js" */
/** @import { Connection, News, Subscription } from "../throwdown.js" */

import { isolate } from "../ui/names.js";
import { findForfeits } from "./forfeits.js";

/**
 * Keeps a list of what awaits the player beyond the page that they are on.
 * @param {Connection["watch"]} watch @param {(path: string) => URL} urlOf
 * @param {(news: News[]) => void} onNews @returns {() => void} Stops the calls.
 */
export function watchNews(watch, urlOf, onNews) {
  const here = new URLSearchParams(globalThis.location?.search).get("room");
  const lifetime = new AbortController();
  /** The winner of each forfeited match. @type {Map<string, string>} */
  const forfeits = new Map();
  /** @type {Me | undefined} */
  let me;
  let published = "";

  /** @param {News["kind"]} kind @param {string} id @param {string} text @returns {News} */
  const item = (kind, id, text) => ({
    kind,
    id,
    text,
    url: urlOf(kind === "challenge" ? "" : `match/${id}`).href,
  });

  /** A tournament's match is played on the tournament's page. @param {MyRoom} room */
  const venueOf = ({ tournament }) =>
    tournament && { tournament, url: urlOf(`tournament/${tournament}`).href };

  function publish() {
    if (!me || lifetime.signal.aborted) return;
    const news = [];
    for (const [id, { from, to }] of Object.entries(me.challenges)) {
      if (to?.id === me.id) news.push(item("challenge", id, `${isolate(from.name)} challenges you!`));
    }
    for (const [id, room] of Object.entries(me.rooms)) {
      if (!room.players && !room.challenge) continue;
      if (!room.over) forfeits.delete(id);
      if (id === here) continue;
      if (room.ready)
        news.push(
          item("room", id, room.players ? `You are in a room with ${namesIn(room)}` : "Your room is open"),
        );
      else if (!room.over) news.push({ ...item("match", id, `${matchWith(room)} is on`), ...venueOf(room) });
      else if (room.rematch?.[me.id])
        news.push(item("offer", id, `You have offered ${namesIn(room)} a rematch`));
      else if (room.rematch)
        news.push(item("rematch", id, `${namesIn(room, room.rematch)} wants a rematch!`));
    }
    for (const [id, winner] of forfeits) {
      news.push(
        item("forfeit", id, `You were away too long, and forfeited your match with ${isolate(winner)}`),
      );
    }
    if (JSON.stringify(news) === published) return;
    published = JSON.stringify(news);
    onNews(news);
  }

  const check = findForfeits(watch, (id, winner) => {
    forfeits.set(id, winner);
    publish();
  });
  const { stop } = watch("me", (/** @type {Me} */ next) => {
    me = next;
    check(next);
    publish();
  });
  globalThis.addEventListener?.("visibilitychange", () => me && check(me), { signal: lifetime.signal });
  return () => {
    lifetime.abort();
    stop();
  };
}

/**
 * Watches the player's running matches, which they would otherwise forfeit, and the rooms in which their
 * seat or their offer of a rematch would lapse. A tournament's match is left to the page that shows it, because
 * watching it starts its clock. @param {Connection["watch"]} watch
 */
export function attend(watch) {
  /** @type {Map<string, Subscription>} */
  const attended = new Map();
  const ignoreViews = () => {};
  watch("me", (/** @type {Me} */ me) => {
    const due = Object.entries(me.rooms)
      .filter(([, room]) => (isOn(room) && !room.tournament) || room.ready || room.rematch?.[me.id])
      .map(([id]) => id);
    for (const [id, subscription] of attended) {
      if (due.includes(id)) continue;
      subscription.stop();
      attended.delete(id);
    }
    for (const id of due) if (!attended.has(id)) attended.set(id, watch(id, ignoreViews));
  });
}

/** Whether a room is a match under way. A host may be alone in one. @param {MyRoom} room */
export function isOn({ players, challenge, ready, over }) {
  return Boolean(players || challenge) && !ready && !over;
}

/** Such as "Your match with Ada". @param {MyRoom} room */
export function matchWith(room) {
  return room.players ? `Your match with ${namesIn(room)}` : "Your match";
}

/** Names a match's other players, or some of them, for use in a sentence. @param {MyRoom} room @param {object} [ids] */
function namesIn({ players = {} }, ids = players) {
  const named = Object.keys(ids)
    .filter((id) => players[id])
    .map((id) => players[id]);
  named.sort((a, b) => Number(a.bot ?? 0) - Number(b.bot ?? 0));
  const [first, second] = named.map(({ name }) => isolate(name));
  return named.length > 2
    ? `${first} and ${named.length - 1} others`
    : [first, second].filter(Boolean).join(" and ");
}
