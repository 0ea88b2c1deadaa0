// The shapes of Tetris's state. Only the type checker reads this file.

/** @typedef {{kind: string, x: number, y: number, n: number}} Piece */
/** @typedef {{rows: Record<string, string>, piece?: Piece}} Tetris */

export {};
