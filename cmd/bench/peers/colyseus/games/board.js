// The board that Tetris and Battle are played on.
//
// A row is one number with three bits for each cell, which is 0 or its piece's kind.
import { t } from "@colyseus/schema";

export const WIDTH = 10;
export const HEIGHT = 20;
/** The lowest bit of every cell. */
export const FULL = 0o1111111111;

const LEFT = 0;
const RIGHT = 1;
const DOWN = 2;

/** What fall returns, unless the piece lands. */
export const FELL = -1;
export const TOPPED_OUT = -2;

/** By kind, from 1: O, I, S, Z, L, J and T. Each lists its rows from the top, with the leftmost cell last. */
const OUTLINES = [
  [],
  [0o11, 0o11],
  [0o1, 0o1, 0o1, 0o1],
  [0o110, 0o011],
  [0o011, 0o110],
  [0o01, 0o01, 0o11],
  [0o10, 0o10, 0o11],
  [0o111, 0o010],
];
const WIDTHS = [0, 2, 1, 3, 3, 2, 2, 3];

export const boardFields = () => ({
  x: t.uint8(),
  y: t.int8(),
  kind: t.uint8(),
  n: t.uint16(),
  /** The seq of the last move that shifted the piece. */
  ack: t.uint8(),
  rows: t.array("uint32"),
  /** The rules work on this copy of the rows, because each read of an ArraySchema goes through a Proxy. */
  grid: t.array("uint32").noSync().default(emptyGrid),
});

function emptyGrid() {
  return new Array(HEIGHT).fill(0);
}

export function drawKind(random) {
  return 1 + random(OUTLINES.length - 1);
}

export function clear(board) {
  board.n = 0;
  board.grid.fill(0);
  showRows(board);
}

/** Only the rows that differ are sent. */
export function showRows({ rows, grid }) {
  for (let y = 0; y < HEIGHT; y++) rows[y] = grid[y];
}

export function release(board, kind) {
  board.kind = kind;
  board.x = 0;
  board.y = -OUTLINES[kind].length;
  board.n++;
}

/** The lowest bit of each cell that is taken. */
function taken(row) {
  return (row | (row >> 1) | (row >> 2)) & FULL;
}

export function fits({ kind, grid }, x, y) {
  const outline = OUTLINES[kind];
  if (x < 0 || x + WIDTHS[kind] > WIDTH || y + outline.length > HEIGHT) return false;
  for (let i = Math.max(0, -y); i < outline.length; i++) {
    if (taken(grid[y + i]) & (outline[i] << (3 * x))) return false;
  }
  return true;
}

/** Applies a move that is meant for the n-th piece, and reports whether the piece shifted. */
export function shift(board, move, n, seq) {
  if (move > DOWN || n !== board.n) return false;
  const x = board.x + (move === RIGHT) - (move === LEFT);
  const y = board.y + (move === DOWN);
  if (!fits(board, x, y)) return false;
  board.x = x;
  board.y = y;
  board.ack = seq;
  return true;
}

/** Applies a tick. If the piece lands, it returns the number of rows cleared, and the caller shows the rows. */
export function fall(board) {
  const { kind, x, y, grid } = board;
  if (fits(board, x, y + 1)) {
    board.y = y + 1;
    return FELL;
  }
  if (y < 0) return TOPPED_OUT;
  const outline = OUTLINES[kind];
  let cleared = 0;
  for (let i = 0; i < outline.length; i++) {
    grid[y + i] |= (outline[i] * kind) << (3 * x);
    if (taken(grid[y + i]) === FULL) {
      removeRow(grid, y + i);
      cleared++;
    }
  }
  return cleared;
}

export function removeRow(grid, y) {
  grid.copyWithin(1, 0, y);
  grid[0] = 0;
}
