// The shapes of Battle's state and events. Only the type checker reads this file.

/** @import { Room } from "../../types.js" */
/** @import { Piece } from "../tetris/types.js" */

/**
 * @typedef {object} Board
 * @property {Record<string, string>} rows
 * @property {Piece} piece
 * @property {number} cleared
 * @property {{rows: number, at: number}[]} [incoming]
 * @property {number} [floor_at]
 * @property {boolean} [out]
 * @property {number} [place]
 */
/** @typedef {Room<{ticks: number, boards: Record<string, Board>}>} Battle */
/** @typedef {{from: string, to: string, rows: number, blocked?: number, sunk?: number}} Attack */

export {};
