/** @import { Game } from "../types.js" */
import { withAssets } from "../../ui/assets.js";
import { cover } from "./cover.js";

/** @type {Game} */
export const tetris = {
  title: "Tetris",
  navLabel: "Tetris",
  tile: { caption: "Three keys, no rotation", tint: "lilac" },
  load: {
    play: () => withAssets(import("./tetris.js"), import.meta.url, "pad.css", "tetris.html", "tetris.css"),
    mount: () => withAssets(import("./drawing.js"), import.meta.url, "drawing.css"),
    cover: async () => ({ cover }),
  },
};
