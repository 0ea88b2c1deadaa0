/** @import { Room } from "../types.js" */
import { ordinal } from "../ui/names.js";
import { listNames, seatsWhere } from "./seats.js";

/** Says how a game ended, or nothing if it has not. @param {Room<unknown>} view */
export function verdictOf(view) {
  const { status, you = "", ranks, reason } = view;
  if (status !== "over") return "";
  if (!ranks) return "Game over";
  if (reason === "abandoned") return "No winner";
  const winners = seatsWhere(view, (_, seat) => ranks[seat] === 1);
  const ranked = Object.keys(ranks).length;
  if (winners.length === ranked) return ranked > 1 ? "It’s a draw" : "Game over";
  if (winners.includes(you)) return winners.length > 1 ? "You share first place!" : "You win!";
  const place = ranks[you] && ranked > 2 ? `. You came ${ordinal(ranks[you])}.` : "";
  return `${listNames(view, winners)} ${winners.length > 1 ? "win" : "wins"}${place}`;
}
