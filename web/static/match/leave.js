/** @import { Room } from "../types.js" */
/** @import { Subscription } from "../throwdown.js" */

import { showError } from "../shell/notices.js";
import { go } from "../shell/router.js";
import { confirmWith, find, setText } from "../ui/dom.js";
import { isRunning, isSolo, ownSeat } from "./seats.js";

/**
 * Runs the Leave button, whose dialog says what leaving would cost at this moment.
 * @param {HTMLElement} page @param {Subscription} room @returns {(view: Room<unknown>) => void}
 */
export function offerLeave(page, room) {
  const button = find(page, ".leave");
  const dialog = find(page, ".leaving", HTMLDialogElement);
  let exit = "";
  const leave = () => room.request("leave").then(() => go(exit), showError);
  confirmWith(dialog, leave);
  return (view) => {
    const { host, may_abandon, tournament } = view;
    if (tournament) exit = `tournament/${tournament}`;
    const own = ownSeat(view);
    const atStake = own && isRunning(view) && !own.waiting && !own.out;
    button.hidden = !own || isSolo(view) || Boolean(tournament && !isRunning(view));
    button.onclick = atStake ? () => dialog.showModal() : leave;
    if (!atStake && dialog.open) {
      dialog.close();
      button.blur(); // or a key meant for the dialog would leave without asking
    }
    const cost = may_abandon ? "Leaving now ends it with no winner" : "Leaving forfeits it";
    setText(page, ".leave", host ? "Leave room" : "Leave match");
    const sequel = tournament ? "you stay in the tournament" : "there is no rematch";
    setText(dialog, "p", `${cost}, and ${host ? "gives up your seat in the room" : sequel}.`);
    setText(dialog, ".stay", may_abandon ? "Keep waiting" : "Keep playing");
    setText(dialog, ".confirm", may_abandon ? "Leave with no winner" : "Leave and forfeit");
  };
}
