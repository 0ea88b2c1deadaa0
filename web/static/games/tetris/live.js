/** @import { Piece, Tetris } from "./types.js" */
import { reducedMotion, surface } from "../../ui/canvas.js";
import { paintBoard } from "./board.js";

const CLEARING_MS = 320;

/**
 * Keeps a board painted and labelled, and shows its rows being cleared.
 * @param {HTMLCanvasElement} canvas @param {AbortSignal} signal
 * @param {() => Tetris} current @param {(state: Tetris) => string} describe
 */
export function liveBoard(canvas, signal, current, describe) {
  let cleared = { rows: /** @type {number[]} */ ([]), at: -Infinity };
  const repaint = surface(canvas, signal, (pen) => {
    const state = current();
    const progress = (performance.now() - cleared.at) / CLEARING_MS;
    paintBoard(pen, state, progress < 1 ? { rows: cleared.rows, progress } : undefined);
    canvas.setAttribute("aria-label", describe(state));
    if (progress < 1) repaint();
  });

  /** @param {number[]} rows */
  function clear(rows) {
    if (rows.length > 0 && !reducedMotion.matches) cleared = { rows, at: performance.now() };
  }
  return { repaint, clear };
}

/** @param {Piece} piece */
export function describePiece({ kind, x, y }) {
  return `${kind} piece at column ${x + 1}, ${y < 0 ? "above the grid" : `row ${y + 1}`}`;
}
