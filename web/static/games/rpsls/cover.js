/** @import { Parts } from "../types.js" */
import { icon, SHAPES } from "./shapes.js";

/** @type {Parts["cover"]} */
export function cover(frame, _signal, game) {
  frame.append(...SHAPES[game].map((shape) => icon(shape)));
}
