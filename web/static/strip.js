/** @import { Duel, Room, Round } from "./types.js" */
import { find, setRows, setText } from "./dom.js";
import { capitalized, nameOf, sidesOf, toneOf, victor } from "./scene.js";
import { icon } from "./shapes.js";

const LENGTH = 6;

/**
 * A view tells only the last round, so the tab collects the ones before it, and keeps them over a reload.
 * @param {Room<Duel>} first @returns {(view: Room<Duel>) => Round[]}
 */
export function collectRounds(first) {
  const key = `rounds.v1 ${location.pathname}${location.search}`;
  /** @type {Round[]} */
  let rounds = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  const endsWith = (/** @type {Round | undefined} */ round) =>
    /** @type {const} */ (["round", "a", "b", "nonce"]).every((k) => rounds.at(-1)?.[k] === round?.[k]);
  if (!endsWith(first.state.last)) rounds = [];
  return ({ state: { last } }) => {
    if (endsWith(last)) return rounds;
    const earlier = last?.round === (rounds.at(-1)?.round ?? 0) + 1 ? rounds : [];
    rounds = last ? [...earlier, last].slice(-LENGTH) : [];
    sessionStorage.setItem(key, JSON.stringify(rounds));
    return rounds;
  };
}

/** Shows the newest of the rounds. @param {HTMLElement} strip @param {Room<Duel>} view @param {Round[]} rounds */
export function renderStrip(strip, view, rounds) {
  /** @type {[string, Round][]} */
  const entries = rounds.slice(-LENGTH).map((round) => [`${round.round} ${round.a} ${round.b}`, round]);
  // Rows are only ever added last, which would misplace them after a replay has gone back.
  if (strip.firstElementChild?.getAttribute("data-key") !== entries[0]?.[0]) strip.replaceChildren();
  strip.hidden = entries.length === 0;
  setRows(strip, "round", entries, (row, round) => {
    const sides = sidesOf(view);
    const shapes = sides.map((seat) => (seat === "a" ? round.a : round.b));
    const pair = find(row, ".pair");
    if (!pair.firstChild) pair.append(...shapes.map((shape) => icon(shape)));
    const tone = toneOf(view, round.winner);
    const word = tone === "tie" ? "Tie" : view.you ? (tone === "win" ? "Won" : "Lost") : "";
    const result = tone === "tie" ? "Tie" : victor(view, round.winner);
    row.dataset.tone = tone;
    row.dataset.winner = `${sides.indexOf(round.winner)}`;
    setText(row, "b", word || nameOf(view, round.winner));
    setText(row, ".unseen", `Round ${round.round}: ${shapes.map(capitalized).join(" against ")}. ${result}.`);
  });
}
