/** @import { Room } from "../types.js" */
/** @import { Subscription } from "../throwdown.js" */

import { showError, toast } from "../shell/notices.js";
import { find, offerFocus, setShown } from "../ui/dom.js";
import { seatName } from "../ui/names.js";
import { isSolo, listNames, seatsWhere } from "./seats.js";

/**
 * Runs the buttons that offer a rematch and take the offer back. A room with a host has none, nor has a match that was arranged.
 * @param {HTMLElement} page @param {Subscription} room @param {Room<unknown>} first
 * @returns {(view: Room<unknown>) => void}
 */
export function offerRematch(page, room, first) {
  const button = find(page, ".rematch");
  let previous = first;
  button.onclick = () => room.request("start").catch(showError);
  find(page, ".withdraw").onclick = () => room.request("withdraw").catch(showError);
  return (view) => {
    const { you, host, status, seats } = view;
    const byOffers = !host && !view.final && !isSolo(view) && enoughRemain(view);
    const possible = you && !seats[you].left && status === "over" && byOffers;
    const mine = you && seats[you].rematch;
    setShown(page, ".rematch", possible && !mine);
    setShown(page, ".withdraw", possible && mine);
    find(page, ".prompt").classList.toggle("offered", Boolean(possible && !mine && eager(view).length));
    const [lapsed] = seatsWhere(view, ({ rematch }, seat) => previous.seats[seat]?.rematch && !rematch);
    if (possible && lapsed && view.record === previous.record) {
      toast(`${lapsed === you ? "Your" : `${seatName(view, lapsed)}’s`} rematch offer no longer stands.`);
    }
    if (possible && (previous.status !== "over" || lapsed === you)) offerFocus(button);
    previous = view;
  };
}

/** Says what a finished match is waiting for. @param {Room<unknown>} view */
export function describeOffers(view) {
  const { you, seats } = view;
  /** @param {string[]} some @param {string} one @param {string} several */
  const clause = (some, one, several) => `${listNames(view, some)} ${some.length > 1 ? several : one}`;
  if (you && seats[you].left) return "You have left.";
  if (!enoughRemain(view)) return `${clause(leavers(view), "has", "have")} left.`;
  if (view.final) return "";
  if (!you) return "Stay here in case of a rematch.";
  if (!seats[you].rematch) {
    return eager(view).length > 0 ? `${clause(eager(view), "wants", "want")} a rematch!` : "Another one?";
  }
  const absent = seatsWhere(view, ({ away }) => away);
  if (absent.length > 0) return `Rematch offered, but ${clause(absent, "is", "are")} away.`;
  const undecided = seatsWhere(view, ({ rematch, left }) => !rematch && !left);
  const people = undecided.filter((seat) => !seats[seat].bot);
  return `Rematch offered. Waiting for ${listNames(view, people.length > 0 ? people : undecided)}…`;
}

/** @param {Room<unknown>} view */
const eager = (view) => seatsWhere(view, ({ rematch }) => rematch);

/** @param {Room<unknown>} view */
const leavers = (view) => seatsWhere(view, ({ left }) => left);

/** @param {Room<unknown>} view */
const enoughRemain = (view) => view.may_rematch || leavers(view).length === 0;
