// What to say and show about a duel, from the viewer's side of it.

/** @import { Pending } from "./sender.js" */
/** @import { Room } from "../../types.js" */
/** @import { Duel, Round } from "./types.js" */
import { seatName } from "../../ui/names.js";

/**
 * @typedef {object} Scene
 * @property {"idle" | "win" | "lose" | "tie"} tone
 * @property {string} caption
 * @property {string} headline
 * @property {string} detail
 * @property {string[]} drawings The near side's, then the far side's.
 * @property {number} winner An index into drawings, or -1.
 * @property {boolean} [confetti]
 */

/** Returns the two seats, the viewer's first. @param {Room<Duel>} room */
export function sidesOf({ you }) {
  return you === "b" ? ["b", "a"] : ["a", "b"];
}

/** Returns a name to go among our words. @param {Room<Duel>} room @param {string} seat */
export function nameOf(room, seat) {
  return room.seats[seat] ? seatName(room, seat) : "Computer";
}

/** @param {string} word */
export function capitalized(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** @param {Room<Duel>} room @returns {Scene} */
export function sceneOf(room) {
  const { last, pick } = room.state;
  if (room.status === "over") return matchScene(room);
  return last && !pick ? roundScene(room, last) : waitingScene(room);
}

/** Says what a running game is waiting for. @param {Room<Duel>} room @param {Pending} [pending] */
export function promptOf({ you, state }, pending) {
  if (pending) {
    return {
      sending: `Sending your ${capitalized(pending.move)}…`,
      doubtful: `Round ${state.round}: no answer, pick again`,
      unsent: `Round ${state.round}: not sent, pick again`,
    }[pending.fate];
  }
  if (!you) return `Round ${state.round}: picks stay secret until both are in`;
  return state.pick ? "Waiting for the other pick…" : `Round ${state.round}: pick your shape`;
}

/** @param {Room<Duel>} room @returns {Scene} */
function waitingScene(room) {
  const { round, pick, picked } = room.state;
  const [near, far] = sidesOf(room).map((seat) => (picked[seat] ? "ready" : "unknown"));
  return {
    tone: "idle",
    caption: `Round ${round}`,
    headline: pick ? "Locked in" : "Throw down!",
    detail: pick ? `Your ${capitalized(pick)} is still a secret` : "Both shapes are shown at once",
    drawings: [pick ?? near, far],
    winner: -1,
  };
}

/** @param {Room<Duel>} room @param {Round} last @returns {Scene} */
function roundScene(room, last) {
  return {
    tone: toneOf(room, last.winner),
    caption: `Round ${last.round}`,
    headline: last.winner === "tie" ? "Tie!" : `${victor(room, last.winner)}!`,
    detail: explainRound(room, last),
    drawings: drawingsOf(room, last),
    winner: sidesOf(room).indexOf(last.winner),
  };
}

/** @param {Room<Duel>} room @param {Round} round */
function explainRound(room, { a, b, reason }) {
  if (a && b) return reason ?? `Both picked ${capitalized(a)}`;
  if (a || b) return `${subject(room, a ? "b" : "a")} did not pick in time`;
  return "Nobody picked. Last chance!";
}

/** Returns a round's picks, the viewer's first. @param {Room<Duel>} room @param {Round} round */
export function drawingsOf(room, round) {
  return sidesOf(room).map((seat) => (seat === "a" ? round.a : round.b) ?? "missed");
}

/** @param {Room<Duel>} room @param {string} seat */
function subject(room, seat) {
  return seat === room.you ? "You" : nameOf(room, seat);
}

/** @param {Room<Duel>} room @returns {Scene} */
function matchScene(room) {
  const { winner, state } = room;
  const caption = "Match over";
  const idle = room.reason === "timeout" && "Nobody picked for two rounds";
  if (!winner) {
    const [headline, detail] = idle ? ["A draw", idle] : ["No winner", "The match was called off"];
    return { tone: "tie", caption, headline, detail, drawings: ["flag", "flag"], winner: -1 };
  }
  const headline = `${victor(room, winner)} the match!`;
  const confetti = toneOf(room, winner) === "win";
  if (state.last && state.scores[winner] === state.first_to) {
    return { ...roundScene(room, state.last), caption, headline, confetti };
  }
  const sides = sidesOf(room);
  const loser = winner === "a" ? "b" : "a";
  return {
    tone: toneOf(room, winner),
    caption,
    headline,
    confetti,
    detail: idle || `${subject(room, loser)} forfeited`,
    drawings: sides.map((seat) => (seat === winner ? "trophy" : "flag")),
    winner: sides.indexOf(winner),
  };
}

/** @param {Room<Duel>} room @param {string} winner */
export function toneOf({ you }, winner) {
  if (winner === "tie") return "tie";
  return !you || winner === you ? "win" : "lose";
}

/** @param {Room<Duel>} room @param {string} winner */
export function victor(room, winner) {
  return winner === room.you ? "You win" : `${nameOf(room, winner)} wins`;
}
