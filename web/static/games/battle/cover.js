/** @import { Parts } from "../types.js" */
import { surface } from "../../ui/canvas.js";
import { paintBoard } from "../tetris/board.js";

const EMPTY = "..........";
const SAMPLES = [
  [...Array(11).fill(EMPTY), "L.......OO", "L..SS...OO", "LLSS.TTT.J"],
  [
    ...Array(5).fill(EMPTY),
    "....I.....",
    "....I.....",
    "ZZ..I..OO.",
    ".ZZ.I..OO.",
    "######.###",
    "######.###",
    ...Array(3).fill("##.#######"),
  ],
];

/** @type {Parts["cover"]} */
export function cover(frame, signal) {
  for (const lines of SAMPLES) {
    const canvas = frame.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "width: 47%; margin: auto";
    surface(canvas, signal, (pen) => paintBoard(pen, { rows: Object.fromEntries(lines.entries()) }));
  }
}
