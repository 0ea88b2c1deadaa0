// All that the browser knows of Tetris's rules: where a piece lies, and what stops a move.

/** @import { Piece, Tetris } from "./types.js" */

/** @type {Record<string, string[]>} */
export const OUTLINES = {
  O: ["OO", "OO"],
  I: ["I", "I", "I", "I"],
  S: [".SS", "SS."],
  Z: ["ZZ.", ".ZZ"],
  L: ["L.", "L.", "LL"],
  J: [".J", ".J", "JJ"],
  T: ["TTT", ".T."],
};

export const COLUMNS = 10;

/** @type {Record<string, [number, number]>} */
const STEPS = { left: [-1, 0], right: [1, 0], down: [0, 1] };

/** @param {Piece} piece */
export function cellsOf({ kind, x, y }) {
  return OUTLINES[kind].flatMap((line, dy) =>
    [...line].flatMap((cell, dx) => (cell === "." ? [] : [{ x: x + dx, y: y + dy }])),
  );
}

/**
 * Returns the state after a move of the n-th piece: the same object if the move does nothing.
 * @param {Tetris} state @param {{move: string, n: number}} act @returns {Tetris}
 */
export function afterMove(state, { move, n }) {
  const { rows, piece } = state;
  if (piece?.n !== n) return state;
  const [dx, dy] = STEPS[move];
  const moved = { ...piece, x: piece.x + dx, y: piece.y + dy };
  const fits = cellsOf(moved).every(({ x, y }) => x >= 0 && x < COLUMNS && (y < 0 || rows[y]?.[x] === "."));
  return fits ? { rows, piece: moved } : state;
}
