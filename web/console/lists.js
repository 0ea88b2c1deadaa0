import { counted, spacedCode } from "../static/tournament/format.js";
import { find, setRows, setText } from "../static/ui/dom.js";
import { tag } from "../static/ui/names.js";
import { endRoom, endTournament, managePlayer } from "./actions.js";
import { call, messageOf, poll } from "./api.js";
import { facts, figure } from "./format.js";
import { site } from "./health.js";

/** @import { List, Player, Room, Tournament } from "./types.js" */
/** @typedef {{title: string, detail: string, badge?: string, page?: string, verb: string, act: () => void}} Row */

/**
 * Keeps the three lists showing what matches a search, until the signal.
 * @param {string} q @param {boolean} banned @param {AbortSignal} signal
 */
export function followLists(q, banned, signal) {
  /**
   * @template {{id: string}} Item
   * @param {string} name The list's, and its route's. @param {(item: Item) => Row} describe
   * @param {string} empty @param {Record<string, string>} [filter]
   */
  async function load(name, describe, empty, filter) {
    const panel = find(document, `#${name}`);
    try {
      const list = await call("GET", `${name}?${new URLSearchParams({ q, ...filter })}`, { signal });
      if (!signal.aborted) show(panel, list, describe, q ? "Nothing matches." : empty);
    } catch (error) {
      if (!signal.aborted) setText(panel, ".note", messageOf(error));
    }
  }
  const loadPlayers = (/** @type {string} */ among) =>
    load("players", describePlayer, banned ? "Nobody is banned." : "Nobody is online.", { among });

  /** Reading every stored player is slow, so it is done once, and those who are online are shown meanwhile. */
  async function searchPlayers() {
    if (!banned) await loadPlayers("online");
    if (signal.aborted) return;
    setText(document, "#players .note", "Looking through all players…");
    await loadPlayers(banned ? "banned" : "all");
  }

  poll(() => load("rooms", describeRoom, "No game is being played."), signal);
  poll(() => load("tournaments", describeTournament, "No tournament is open."), signal);
  if (q || banned) searchPlayers();
  else poll(() => loadPlayers("online"), signal);
}

/**
 * @template {{id: string}} Item
 * @param {HTMLElement} panel @param {List<Item>} list @param {(item: Item) => Row} describe @param {string} empty
 */
function show(panel, { count, items, partial }, describe, empty) {
  /** @type {[string, Row][]} */
  const rows = items.map((item) => [item.id, describe(item)]);
  setRows(find(panel, "ul"), "row", rows, fill, {
    sorted: !panel.matches(":has(li:hover, li:focus-within)"),
  });
  setText(panel, ".count", count > 0 ? figure(count) : "");
  const notes = [
    count === 0 && empty,
    count > items.length && `These are ${items.length} of ${figure(count)}. Search to find the others.`,
    partial && "Some may be missing, because a node or the store took too long.",
  ];
  setText(panel, ".note", notes.filter(Boolean).join(" "));
}

/** @param {HTMLElement} row @param {Row} described */
function fill(row, { title, detail, badge = "", page, verb, act }) {
  setText(row, "bdi", title);
  setText(row, "small", detail);
  setText(row, ".badge", badge);
  setText(row, "button", verb);
  find(row, "bdi").title = title;
  find(row, ".badge").dataset.kind = badge;
  Object.assign(find(row, "a"), {
    hidden: !(site && page),
    href: `${site}/${page}`,
    ariaLabel: `Watch ${title}`,
  });
  Object.assign(find(row, "button"), { onclick: act, ariaLabel: `${verb} ${title}` });
}

/** @param {Player} player @returns {Row} */
function describePlayer(player) {
  const { id, name, online, busy, bot, banned, seen } = player;
  const lastSeen =
    seen && `seen ${new Date(seen).toLocaleDateString("en", { month: "short", day: "numeric" })}`;
  return {
    title: name,
    detail: facts(tag(id), bot && "bot", !online && lastSeen),
    badge: (banned && "banned") || (busy && "playing") || (online ? "online" : "offline"),
    verb: "Manage",
    act: () => managePlayer(player),
  };
}

/** @param {Room} room @returns {Row} */
function describeRoom(room) {
  return {
    title: room.title,
    detail: facts(room.game_title, room.solo && "solo", room.watchers && `${figure(room.watchers)} watching`),
    page: `watch/${room.id}`,
    verb: "End",
    act: () => endRoom(room),
  };
}

/** @param {Tournament} tournament @returns {Row} */
function describeTournament(tournament) {
  const { id, title, game_title, code, players, status } = tournament;
  return {
    title,
    detail: facts(
      spacedCode(code),
      counted(players, "player"),
      status === "ready" && "not started",
      game_title,
    ),
    page: `tournament/${id}/screen`,
    verb: "End",
    act: () => endTournament(tournament),
  };
}
