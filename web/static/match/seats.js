// What a room's view says about its players.

/** @import { Room, Seat } from "../types.js" */
import { seatName } from "../ui/names.js";

const LIST = new Intl.ListFormat("en-GB");

/** @param {Room<unknown>} view @param {(player: Seat, seat: string) => unknown} test */
export function seatsWhere({ seats }, test) {
  return Object.keys(seats).filter((seat) => test(seats[seat], seat));
}

/** Such as "Ada, Bo and Cy". @param {Room<unknown>} view @param {string[]} seats */
export function listNames(view, seats) {
  return LIST.format(seats.map((seat) => seatName(view, seat)));
}

/** Returns the viewer's seat, unless they have none or have left it. @param {Room<unknown>} view */
export function ownSeat({ you, seats }) {
  return you && !seats[you].left ? seats[you] : undefined;
}

/** @param {Room<unknown>} view */
export function isRunning({ status }) {
  return status === "playing" || status === "paused";
}

/** @param {Room<unknown>} view */
export function isSolo({ host, ranks, seats }) {
  return !host && !ranks && Object.keys(seats).length === 1 && !seats.a?.left && !seats.a?.bot;
}

/** @param {Room<unknown>} view */
export function isHost({ host, you }) {
  return Boolean(you) && host === you;
}

/** Whether the server has ended a host's room, which takes everybody out of it at once. @param {Room<unknown>} view */
export function wasClosed({ seats, status, reason }) {
  const all = Object.values(seats);
  return (status === "ready" || reason === "abandoned") && all.length > 0 && all.every(({ left }) => left);
}
