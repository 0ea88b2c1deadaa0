/** @import { Parts } from "../types.js" */
/** @import { Tetris } from "./types.js" */
import { surface } from "../../ui/canvas.js";
import { paintBoard } from "./board.js";

/** @type {Tetris} */
const SAMPLE_BOARD = {
  rows: { 0: "I.........", 1: "IL.......J", 2: "ILZZ...OOJ", 3: "ILLZZ.SOOJ" },
  piece: { kind: "T", x: 4, y: -2, n: 1 },
};

/** @type {Parts["cover"]} */
export function cover(frame, signal) {
  surface(frame.appendChild(document.createElement("canvas")), signal, (pen) =>
    paintBoard(pen, SAMPLE_BOARD),
  );
}
