/** @import { Room } from "../../types.js" */
/** @import { Duel } from "./types.js" */
import { setText } from "../../ui/dom.js";

const LAST_CALL_S = 5;

/**
 * Shows the time that is left for a round's picks. Screen readers hear one last call, if the
 * player has yet to pick and it would not talk over the result of the round before.
 * @param {HTMLElement} timer @param {(text: string) => void} announce
 * @returns {(view: Room<Duel>) => void}
 */
export function startClock(timer, announce) {
  let before = 0;
  return ({ you, deadline_in: left = 0, state: { clock = 0, pick } }) => {
    timer.hidden = !left;
    if (!left) return;
    const hurryFrom = Math.min(LAST_CALL_S, Math.ceil(clock / 2));
    const hurry = left <= hurryFrom && !pick;
    setText(timer, ".seconds", `${left} s`);
    timer.style.setProperty("--left", `${Math.min(1, left / clock)}`);
    timer.classList.toggle("hurry", hurry);
    if (you && hurry && hurryFrom === LAST_CALL_S && before > hurryFrom)
      announce(`${left} seconds left to pick.`);
    before = left;
  };
}
