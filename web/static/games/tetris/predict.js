/** @import { Tetris } from "./types.js" */
import { afterMove } from "./piece.js";

/** A stalled link delivers its moves all at once, and the server takes a burst of 200. */
const MAX_UNANSWERED = 100;

/**
 * Shows moves before the server has answered them. What the player sees is always the server's
 * last state with the unanswered moves played on top, so a wrong guess cannot outlive its answer.
 * @param {(move: string, args: {n: number}) => Promise<unknown>} send
 * @param {() => Tetris} confirmed The server's last state.
 * @param {() => boolean} takesMoves While the server would refuse moves, none is sent or shown.
 */
export function predictor(send, confirmed, takesMoves) {
  /** @type {Set<{move: string, n: number}>} */
  const unanswered = new Set();
  const state = () => (takesMoves() ? [...unanswered].reduce(afterMove, confirmed()) : confirmed());

  return {
    /** Read it in a task of its own, such as a frame: a move is struck off just after its view is told. */
    state,

    /**
     * Plays a move on the piece in sight, and names that piece so that a late move cannot reach the next.
     * @param {string} move
     * @returns {Promise<unknown> | undefined} The answer. A move that would do nothing is not sent.
     */
    play(move) {
      const before = state();
      if (!takesMoves() || !before.piece || unanswered.size >= MAX_UNANSWERED) return;
      const act = { move, n: before.piece.n };
      if (afterMove(before, act) === before) return;
      unanswered.add(act);
      return send(move, { n: act.n }).finally(() => unanswered.delete(act));
    },
  };
}
