// What to say and show about a duel, from the viewer's side of it.

/** @import { Duel, Room, Round } from "./types.js" */
import { tag } from "./names.js";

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

/** @param {Room<Duel>} room @param {string} seat */
export function nameOf(room, seat) {
  const player = room.seats[seat];
  if (!player) return "Computer";
  return namesCollide(room) ? `${player.name} ${tag(player.id)}` : player.name;
}

/** @param {Room<Duel>} room */
export function namesCollide({ seats }) {
  return seats.a.name === seats.b?.name;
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

/** Says what the game is waiting for. @param {Room<Duel>} room */
export function promptOf(room) {
  const { you, seats, status, state } = room;
  const far = sidesOf(room)[1];
  const rival = nameOf(room, far);
  if (status !== "over") {
    if (!you) return `Round ${state.round}: picks stay secret until both are in`;
    return state.pick ? "Waiting for the other pick…" : `Round ${state.round}: pick your shape`;
  }
  const leaver = Object.keys(seats).find((seat) => seats[seat].left);
  if (leaver || !you) return leaver ? `${nameOf(room, leaver)} has left.` : "Stay here in case of a rematch.";
  if (seats[you].rematch) return `Rematch offered. Waiting for ${rival}…`;
  return seats[far].rematch ? `${rival} wants a rematch!` : "Another one?";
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
  const sides = sidesOf(room);
  return {
    tone: toneOf(room, last.winner),
    caption: `Round ${last.round}`,
    headline: last.winner === "tie" ? "Tie!" : `${victor(room, last.winner)}!`,
    detail: last.reason ?? `Both picked ${capitalized(last.a)}`,
    drawings: sides.map((seat) => (seat === "a" ? last.a : last.b)),
    winner: sides.indexOf(last.winner),
  };
}

/** @param {Room<Duel>} room @returns {Scene} */
function matchScene(room) {
  const { winner, state } = room;
  const caption = "Match over";
  if (!winner) {
    const detail = "The match was called off";
    return { tone: "tie", caption, headline: "No winner", detail, drawings: ["flag", "flag"], winner: -1 };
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
    detail: `${loser === room.you ? "You" : nameOf(room, loser)} forfeited`,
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
