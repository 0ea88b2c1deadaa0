/** @import { Duel, Room } from "./types.js" */
import { announce } from "./notices.js";
import { nameOf } from "./scene.js";

const LAST_CALL_S = 10;

/**
 * Shows the countdown of a player who is away. Screen readers hear its start, its last call and
 * the player's return, rather than every second.
 * @param {HTMLElement} banner @returns {(view: Room<Duel>) => void}
 */
export function watchAbsence(banner) {
  let absent = "";
  let before = 0;
  return (view) => {
    const playing = view.status === "playing";
    const seat = Object.keys(view.seats).find((seat) => view.seats[seat].forfeit_in);
    const left = (playing && seat && view.seats[seat].forfeit_in) || 0;
    banner.hidden = !left;
    if (seat && left) {
      const seconds = left === 1 ? "1 second" : `${left} seconds`;
      banner.textContent = `${nameOf(view, seat)} is away, and forfeits in ${seconds} unless they return.`;
      if (!before || (before > LAST_CALL_S && left <= LAST_CALL_S)) announce(banner.textContent);
      absent = seat;
    } else if (before && playing && !view.seats[absent].away) announce(`${nameOf(view, absent)} is back.`);
    before = left;
  };
}
