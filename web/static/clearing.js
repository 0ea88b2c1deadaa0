/** @import { Tetris } from "./types.js" */
import { COLUMNS, cellsOf } from "./piece.js";

/** @param {string} cells */
const filled = (cells) => cells.replaceAll(".", "").length;

/** @param {Tetris} state */
const placed = ({ rows }) => filled(Object.values(rows).join(""));

/**
 * Tells which rows the server removed between two states, top first. It gives none unless they
 * account for the difference, since a patch may merge several changes.
 * @param {Tetris} before @param {Tetris} after
 */
export function clearedRows(before, after) {
  if (!before.piece || after.piece?.n !== before.piece.n + 1) return [];
  const cells = cellsOf(before.piece);
  const full = Object.values(before.rows).flatMap((line, row) =>
    filled(line) + cells.filter(({ y }) => y === row).length === COLUMNS ? [row] : [],
  );
  return placed(before) + cells.length - full.length * COLUMNS === placed(after) ? full : [];
}
