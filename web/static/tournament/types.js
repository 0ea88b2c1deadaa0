// The shapes that a tournament's screens share. Only the type checker reads this file.

/** @import * as Declared from "../throwdown.js" */

/** @typedef {Declared.Standing} Standing */
/** @typedef {Declared.Tournament} Tournament */
/** @typedef {(op: Declared.Op, fields?: Declared.RequestFields) => Promise<void>} Ask Makes a request of the tournament, and shows a refusal. */

export {};
