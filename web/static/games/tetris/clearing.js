/** @import { Tetris } from "./types.js" */
import { COLUMNS, cellsOf } from "./piece.js";

/** @param {string} cells */
const filled = (cells) => cells.replaceAll(".", "").length;

/** @param {Tetris} state */
const placed = ({ rows }) => filled(Object.values(rows).join(""));

/** Returns the rows that would be full if the piece landed where it is. @param {Tetris} state */
export function completedRows({ rows, piece }) {
  const cells = piece ? cellsOf(piece) : [];
  return Object.values(rows).flatMap((line, row) =>
    filled(line) + cells.filter(({ y }) => y === row).length === COLUMNS ? [row] : [],
  );
}

/**
 * Tells which rows the server removed between two states, top first. It gives none unless they
 * account for the difference, since a patch may merge several changes.
 * @param {Tetris} before @param {Tetris} after
 */
export function clearedRows(before, after) {
  if (!before.piece || after.piece?.n !== before.piece.n + 1) return [];
  const full = completedRows(before);
  return placed(before) + cellsOf(before.piece).length - full.length * COLUMNS === placed(after) ? full : [];
}
