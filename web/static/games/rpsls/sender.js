/** @import { Room } from "../../types.js" */
/** @import { Duel } from "./types.js" */
/** @import { RequestError, Subscription } from "../../throwdown.js" */
import { onOutage, showError, showMoveError, toast } from "../../shell/notices.js";
import { capitalized } from "./scene.js";

/**
 * A pick that the server's view does not show. It is "doubtful" from the failure of its link until the next view.
 * @typedef {{move: string, round: number, fate: "sending" | "doubtful" | "unsent"}} Pending
 */

/**
 * Sends the player's picks and restarts, one at a time, and follows each pick until its fate is known.
 * @param {Subscription} room @param {AbortSignal} signal @param {Room<Duel>} first
 * @param {{onSend: (answer: Promise<unknown>) => void, onChange: () => void}} listeners
 */
export function startSender(room, signal, first, { onSend, onChange }) {
  let view = first;
  let connected = true;
  /** @type {Pending | undefined} */
  let pending;
  /** @type {Promise<unknown> | undefined} */
  let restarting;
  onOutage(signal, () => {
    connected = false;
  });

  /** @param {string} move */
  async function pick(move) {
    if (!view.you || view.status !== "playing" || view.state.pick || pending?.fate === "sending") return;
    /** @type {Pending} */
    const mine = { move, round: view.state.round, fate: "sending" };
    pending = mine;
    onChange();
    // A pick is for the new game's round and commit, so it waits to see them.
    if (restarting) await restarting;
    mine.round = view.state.round;
    if (connected) await send(mine);
    else markUnsent(mine, "was not sent: there is no connection.");
    onChange();
  }

  /** @param {Pending} mine */
  function send(mine) {
    const answer = room.request("act", { move: mine.move, args: { round: mine.round } });
    onSend(answer);
    const settle = () => {
      if (pending === mine) pending = undefined;
    };
    return answer.then(settle, (/** @type {RequestError} */ error) => {
      if (error.code !== "offline" && error.code !== "unavailable") {
        showMoveError(error);
        return settle();
      }
      mine.fate = "doubtful";
      if (pending === mine) toast(`Your ${capitalized(mine.move)} may not have reached the game.`);
    });
  }

  /** @param {Pending} mine @param {string} why */
  function markUnsent(mine, why) {
    mine.fate = "unsent";
    toast(`Your ${capitalized(mine.move)} ${why}`);
  }

  function restart() {
    if (pending?.fate !== "sending") pending = undefined;
    // A second restart on its way would swap the commit under a pick that waits only for the first.
    restarting ??= room
      .request("restart")
      .catch(showError)
      .then(() => {
        restarting = undefined;
      });
  }

  /** @param {Room<Duel>} next */
  function see(next) {
    view = next;
    connected = true;
    if (!pending || restarting) return;
    if (view.status !== "playing" || view.state.pick || view.state.round !== pending.round) {
      if (pending.fate === "doubtful") toast("");
      pending = undefined;
    } else if (pending.fate === "doubtful") markUnsent(pending, "did not reach the game. Pick again.");
  }

  return { pick, restart, see, pending: () => pending };
}
