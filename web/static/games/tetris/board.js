/** @import { Pen } from "../../ui/canvas.js" */
/** @import { Tetris } from "./types.js" */
import { COLUMNS, OUTLINES } from "./piece.js";

const OPEN_ROWS = 4;
const BORDER = 0.25; // in cells
const MIN_LINED = 5; // in device pixels: smaller cells would be all outline
const FLASH = 0.6; // the part of a clearing before the stack drops

/** Turns the grid's coordinates into whole device pixels. @typedef {{x: (column: number) => number, y: (row: number) => number, cell: number}} Scale */

/** Rows on their way out, top first, and how far they are, from 0 to 1. @typedef {{rows: number[], progress: number}} Clearing */

/**
 * Paints the grid, the open rows above it and the piece, to fill the canvas.
 * @param {Pen} pen @param {Tetris} state @param {Clearing} [clearing]
 */
export function paintBoard(pen, { rows, piece }, clearing) {
  const lines = Object.values(rows);
  const cell = Math.min(pen.width / (COLUMNS + 2 * BORDER), pen.height / (lines.length + OPEN_ROWS + BORDER));
  /** @type {Scale} */
  const scale = {
    x: (column) => Math.round(pen.width / 2 + (column - COLUMNS / 2) * cell),
    y: (row) => Math.round(pen.height + (row - lines.length - BORDER) * cell),
    cell,
  };
  if (clearing) paintClearing(pen, scale, lines, clearing);
  else pen.ctx.drawImage(stackOf(pen, scale, lines), 0, 0);
  if (piece) paintCells(pen, scale, OUTLINES[piece.kind], piece.x, piece.y);
}

/** The last stack that each canvas showed. @type {WeakMap<object, {key: string, picture: HTMLCanvasElement}>} */
const stacks = new WeakMap();

/** Returns a picture of the grid and its placed cells, which most moves leave as it is. @param {Pen} pen @param {Scale} scale @param {string[]} lines */
function stackOf(pen, scale, lines) {
  const { width, height, theme } = pen;
  const key = [width, height, theme("well"), theme("well-border"), lines].join();
  const { key: painted, picture = document.createElement("canvas") } = stacks.get(pen.ctx) ?? {};
  if (key === painted) return picture;
  Object.assign(picture, { width, height }); // which clears it
  const own = { ...pen, ctx: /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d")) };
  paintGrid(own, scale, lines.length);
  paintCells(own, scale, lines, 0, 0);
  stacks.set(pen.ctx, { key, picture });
  return picture;
}

/**
 * The cleared rows flash and close up; then the rest drop from where they were.
 * @param {Pen} pen @param {Scale} scale @param {string[]} lines @param {Clearing} clearing
 */
function paintClearing(pen, scale, lines, { rows, progress }) {
  paintGrid(pen, scale, lines.length);
  const drop = Math.max(0, (progress - FLASH) / (1 - FLASH)) ** 2;
  const origins = [...lines.keys()].filter((row) => !rows.includes(row));
  origins.forEach((from, index) => {
    const to = index + rows.length;
    paintCells(pen, scale, [lines[to]], 0, from + (to - from) * drop);
  });
  const { x, y } = scale;
  const inset = (Math.min(1, progress / FLASH) ** 3 * COLUMNS) / 2;
  pen.ctx.fillStyle = pen.theme("cream");
  for (const row of rows)
    pen.ctx.fillRect(x(inset), y(row), x(COLUMNS - inset) - x(inset), y(row + 1) - y(row));
}

/** @param {Pen} pen @param {Scale} scale @param {number} rows */
function paintGrid({ ctx, theme }, { x, y, cell }, rows) {
  const [width, height, border] = [x(COLUMNS) - x(0), y(rows) - y(0), Math.floor(BORDER * cell)];
  ctx.fillStyle = theme("well-border");
  ctx.beginPath();
  ctx.roundRect(x(0) - border, y(0) - border, width + 2 * border, height + 2 * border, border * 1.5);
  ctx.fill();
  ctx.fillStyle = theme("well");
  ctx.fillRect(x(0), y(0), width, height);
  if (cell < MIN_LINED) return;
  ctx.fillStyle = theme("well-line");
  const line = Math.ceil(cell / 32);
  for (let column = 1; column < COLUMNS; column++) ctx.fillRect(x(column), y(0), line, height);
  for (let row = 1; row < rows; row++) ctx.fillRect(x(0), y(row), width, line);
}

/** @param {Pen} pen @param {Scale} scale @param {string[]} lines @param {number} left @param {number} top */
function paintCells(pen, scale, lines, left, top) {
  lines.forEach((line, row) => {
    [...line].forEach((kind, column) => {
      if (kind !== ".") paintCell(pen, scale, kind, left + column, top + row);
    });
  });
}

/** @param {Pen} pen @param {Scale} scale @param {string} kind @param {number} column @param {number} row */
function paintCell({ ctx, theme }, { x, y, cell }, kind, column, row) {
  const edge = cell < MIN_LINED ? 0 : Math.ceil(cell / 28);
  const [left, top] = [x(column) + edge, y(row) + edge];
  const [width, height] = [x(column + 1) - left - edge, y(row + 1) - top - edge];
  /** @param {string} colour @param {[number, number, number, number]} box */
  const fill = (colour, ...box) => {
    ctx.fillStyle = colour;
    ctx.beginPath();
    ctx.roundRect(...box, cell / 7);
    ctx.fill();
  };
  fill(theme("ink"), left - edge, top - edge, width + 2 * edge, height + 2 * edge);
  fill(theme(`piece-${kind.toLowerCase()}`), left, top, width, height);
  fill("#0003", left, top + height * 0.82, width, height * 0.18);
  fill("#fff8", left + width * 0.14, top + height * 0.13, width * 0.42, height * 0.13);
}
