/** @import { Game } from "../types.js" */
import { withAssets } from "../../ui/assets.js";
import { cover } from "./cover.js";

const ASSETS = ["../tetris/pad.css", "battle.html", "battle.css"];

/** @type {Game} */
export const battle = {
  title: "Battle",
  tile: { caption: "Tetris for 2 to 8. Last one in wins", tint: "sky" },
  load: {
    mount: () => withAssets(import("./battle.js"), import.meta.url, ...ASSETS),
    cover: async () => ({ cover }),
  },
};
