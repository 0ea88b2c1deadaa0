/** @import { Table } from "../games/types.js" */
/** @import { Room } from "../types.js" */
/** @import { Subscription } from "../throwdown.js" */
import { onOutage, showError, showMoveError } from "../shell/notices.js";

/**
 * Sends a drawing module's moves.
 * @param {Subscription} room @param {AbortSignal} signal
 * @returns {Pick<Table, "act" | "send"> & {settle: (view: Room<unknown>) => Room<unknown>}}
 *   `settle` counts the moves that went down with a link as refused, or the module would wait for their ack for ever.
 */
export function startMoves(room, signal) {
  let sent = 0;
  let lost = 0;
  onOutage(signal, () => {
    lost = sent;
  });
  return {
    act: (move, args, { quiet } = {}) =>
      room.request("act", { move, args }).then(
        () => true,
        (error) => {
          if (quiet) showMoveError(error);
          else if (error.code !== "stale_round") showError(error);
          return false;
        },
      ),
    send(move, args) {
      const seq = room.send(move, args);
      sent = Math.max(sent, seq);
      return seq;
    },
    settle: (view) => (lost > (view.ack ?? 0) ? { ...view, ack: lost } : view),
  };
}
