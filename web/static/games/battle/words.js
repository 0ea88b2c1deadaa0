// What Battle's screen says, to the eye and to a screen reader.

/** @import { Attack, Battle, Board } from "./types.js" */
/** @import { Tetris } from "../tetris/types.js" */
import { ordinal, seatName } from "../../ui/names.js";
import { COLUMNS } from "../tetris/piece.js";

/** The floor counts as a threat for as many ticks as an attack does. */
const WARNING = 5;

export const RULES = "Each row that you clear sends 2 grey rows.";

/** @param {number} count */
const rows = (count) => `${count} ${count === 1 ? "row" : "rows"}`;

/** Returns how many grey rows are about to rise, and the ticks until the first do. @param {Board} board @param {number} now */
export function threatTo({ incoming = [], floor_at = Infinity }, now) {
  const due = floor_at - now > WARNING ? incoming : [...incoming, { rows: 1, at: floor_at }];
  return {
    count: due.reduce((sum, volley) => sum + volley.rows, 0),
    ticks: Math.min(floor_at, ...due.map(({ at }) => at)) - now,
  };
}

/** @param {ReturnType<typeof threatTo>} threat */
export function describeThreat({ count, ticks }) {
  return count > 0 ? `▲ ${rows(count)} in ${ticks}` : `Floor rises in ${ticks}`;
}

/** The height of each column, from the left. @param {Tetris} board */
export function heightsOf(board) {
  const lines = Object.values(board.rows).reverse();
  return Array.from({ length: COLUMNS }, (_, x) => 1 + lines.findLastIndex((line) => line[x] !== "."));
}

/** @param {Battle} view @param {string} seat */
export function describeStanding(view, seat) {
  const board = view.state.boards[seat];
  const standing = board.place ? ordinal(board.place) : `${rows(Math.max(...heightsOf(board)))} high`;
  return `${seatName(view, seat)}: ${board.out ? "out, " : ""}${standing}, ${board.cleared} cleared`;
}

/**
 * Returns what has just happened, with whether it is worth interrupting a screen reader for.
 * @param {Battle} before @param {Battle} view @param {Attack[]} attacks
 */
export function newsOf(before, view, attacks) {
  const { you, state } = view;
  /** @param {string} seat @param {string} pronoun */
  const who = (seat, pronoun) => (seat === you ? pronoun : seatName(view, seat));
  const sent = attacks.map(({ from, to, rows: count }) => ({
    text: `${who(from, "You")} sent ${rows(count)} to ${who(to, "you")}.`,
    aloud: from === you || to === you,
  }));
  const fallen = Object.entries(state.boards)
    .filter(([seat, { out, place }]) => out && place !== 1 && !before.state.boards[seat].out)
    .sort(([, a], [, b]) => (b.place ?? 0) - (a.place ?? 0))
    .map(([seat, { place = 0 }]) => ({
      text: `${who(seat, "You")} went out in ${ordinal(place)} place.`,
      aloud: true,
    }));
  return [...sent, ...fallen];
}
