import { find, setText } from "./dom.js";

const AVATAR_COLOURS = 5;

/**
 * Fills a row of one of the lobby's lists. The id gives the avatar its colour.
 * @param {HTMLElement} row @param {string} id @param {string} title @param {string} detail
 */
export function fillRow(row, id, title, detail) {
  setText(row, ".avatar", [...title][0] ?? "");
  find(row, ".avatar").dataset.colour = `${id.charCodeAt(id.length - 1) % AVATAR_COLOURS}`;
  setText(row, "bdi", title);
  setText(row, "small", detail);
}
