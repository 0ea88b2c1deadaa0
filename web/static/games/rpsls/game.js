/** @import { Game } from "../types.js" */
import { withAssets } from "../../ui/assets.js";
import { cover } from "./cover.js";

const DUEL = ["duel.html", "duel.css", "duel-phone.css"];

/** @type {Game["load"]} */
const load = {
  play: () => withAssets(import("./duel.js"), import.meta.url, ...DUEL),
  mount: () => withAssets(import("./drawing.js"), import.meta.url, ...DUEL, "drawing.css"),
  cover: async () => ({ cover }),
};

/** @type {Game} */
export const rpsls = {
  title: "Rock Paper Scissors Lizard Spock",
  choiceLabel: "Five shapes",
  navLabel: "RPSLS",
  tile: { caption: "Five shapes, you against the computer", tint: "coral", wide: true },
  load,
};

/** @type {Game} */
export const rps = {
  title: "Rock Paper Scissors",
  choiceLabel: "Classic",
  tile: { title: "Classic", caption: "Just rock, paper, scissors", tint: "mint" },
  load,
};
