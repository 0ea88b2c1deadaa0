// What a tournament is, in words for those who are about to play it.

/** @import { Tournament } from "./types.js" */
import { hostedGame, titleOf } from "../games/registry.js";
import { counted } from "./format.js";

/** Such as "10 minutes of Battle". @param {Tournament} view @param {string} [what] The game, in other words than its title. */
export function describeTerms({ game, seconds }, what = titleOf(game)) {
  return `${seconds % 60 ? counted(seconds, "second") : counted(seconds / 60, "minute")} of ${what}`;
}

/** @param {Tournament} view */
export function describeScoring({ game }) {
  return hostedGame(game)?.seats === 2
    ? "A win is 2 points, and a draw is 1."
    : "You get 2 points for each player whom you beat, and 1 for each tie.";
}
