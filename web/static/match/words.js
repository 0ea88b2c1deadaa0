// What the match screen says about a room.

/** @import { HostedGame, Room } from "../types.js" */
import { seatName } from "../ui/names.js";
import { describeOffers } from "./rematch.js";
import { isHost, isRunning, isSolo, ownSeat, seatsWhere, wasClosed } from "./seats.js";

/** Says what the room is waiting for. @param {Room<unknown>} view @param {HostedGame} game */
export function promptOf(view, game) {
  const own = ownSeat(view);
  if (isRunning(view)) {
    if (own?.waiting) return "A game is under way. You are in the next one.";
    if (own?.out) return "You are out. Watch how it ends.";
    return own ? "" : "You are watching.";
  }
  if (wasClosed(view)) return "This room has closed.";
  if (isSolo(view)) return own ? "" : "Waiting for the player to start.";
  if (!view.host)
    return view.status === "over" ? describeOffers(view) : "This room has closed: everybody has left.";
  if (!isHost(view))
    return `Waiting for ${seatName(view, view.host)} to start ${view.ranks ? "the next" : "the"} game…`;
  const missing = shortfall(view, game);
  if (missing === 0) return view.ranks ? "Another one?" : "Start when everybody is here.";
  const advice = game.bots ? "Share the link, or add a bot." : "Share the link.";
  return `You need ${missing} more ${missing === 1 ? "player" : "players"}. ${advice}`;
}

/** How many more players the room needs for a game. @param {Room<unknown>} view @param {HostedGame} game */
export function shortfall(view, { min_seats = 0 }) {
  return view.host ? Math.max(0, min_seats - headcount(view)) : 0;
}

/** @param {Room<unknown>} view */
export function headcount(view) {
  return seatsWhere(view, ({ left }) => !left).length;
}

/** The longest wait that is a countdown. Before it, the room waits for its players to come back. */
const COUNTDOWN_S = 3;

/** What covers a game that stands still. @param {Room<unknown>} view */
export function curtainOf({ status, resumes_in }) {
  if (status !== "paused") return { big: "", small: "" };
  if (!resumes_in) return { big: "Paused", small: "" };
  if (resumes_in <= COUNTDOWN_S) return { big: `${resumes_in}`, small: "Get ready" };
  return { big: "Paused", small: `Waiting for the players. It goes on within ${resumes_in} s.` };
}
