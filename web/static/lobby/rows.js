/** @import { MyRoom, Result } from "../types.js" */
import { setLink } from "../shell/router.js";
import { find, setText } from "../ui/dom.js";
import { ordinal } from "../ui/names.js";

/** @type {Intl.DateTimeFormatOptions} */
export const DAY_AND_TIME = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const AVATAR_COLOURS = 5;
const CHARACTERS = new Intl.Segmenter();

/**
 * Fills a row of one of the lobby's lists. The id gives the avatar its colour.
 * @param {HTMLElement} row @param {string} id @param {string} title @param {string} detail
 */
export function fillRow(row, id, title, detail) {
  setText(row, ".avatar", CHARACTERS.segment(title).containing(0)?.segment ?? "");
  find(row, ".avatar").dataset.colour = `${id.charCodeAt(id.length - 1) % AVATAR_COLOURS}`;
  setNames(find(row, "bdi"), title);
  setText(row, "small", detail);
}

/** @param {HTMLElement} row @param {string} action @param {string} path */
export function linkRow(row, action, path) {
  setText(row, ".action", action);
  setLink(find(row, "a", HTMLAnchorElement), path);
}

/** Gives each name in a title such as "Ada vs Bo" its own direction. @param {HTMLElement} element @param {string} title */
function setNames(element, title) {
  if (element.textContent === title) return;
  const parts = title.split(/( vs )/);
  const isolated = (/** @type {string} */ textContent) =>
    Object.assign(document.createElement("span"), { dir: "auto", textContent });
  element.replaceChildren(...parts.map((part, i) => (parts.length === 1 || i % 2 ? part : isolated(part))));
}

/** Lists the other players of a room by name, and counts its bots. @param {Pick<MyRoom, "players">} room */
export function opponents({ players = {} }) {
  const others = Object.values(players);
  const people = others.filter(({ bot }) => !bot).map(({ name }) => name);
  const bots = others.length - people.length;
  return [...people, ...(bots > 0 ? [bots === 1 ? "1 bot" : `${bots} bots`] : [])].join(", ") || "Just you";
}

/** Such as "You won 3–1", with the player's own score first. @param {Result} result @param {string} player */
export function outcomeOf({ winner, reason, ranks = {}, scores = {} }, player) {
  const places = Object.values(ranks);
  if (places.length > 2 && reason !== "abandoned" && places.some((place) => place > 1)) {
    return `You came ${ordinal(ranks[player])} of ${places.length}`;
  }
  const { [player]: own, ...others } = scores;
  const score = own === undefined ? "" : ` ${[own, ...Object.values(others)].join("–")}`;
  if (!winner) return (reason === "played" || reason === "timeout" ? "You drew" : "No winner") + score;
  return (winner === player ? "You won" : "You lost") + (reason === "forfeit" ? " by forfeit" : "") + score;
}
