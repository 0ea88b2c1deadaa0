/** @import { Room } from "../../types.js" */
/** @import { Duel, Round } from "./types.js" */
import { find, setRows, setText } from "../../ui/dom.js";
import { setSentence, spoken } from "../../ui/sentence.js";
import { capitalized, drawingsOf, nameOf, sidesOf, toneOf, victor } from "./scene.js";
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
  strip.hidden = entries.length === 0;
  /** @param {HTMLElement} row @param {Round} round */
  const fill = (row, round) => {
    const shapes = drawingsOf(view, round);
    const words = shapes.map((shape) => (shape === "missed" ? "No pick" : capitalized(shape)));
    const pair = find(row, ".pair");
    if (!pair.firstChild) pair.append(...shapes.map((shape) => icon(shape)));
    const tone = toneOf(view, round.winner);
    const word = tone === "tie" ? "Tie" : view.you ? (tone === "win" ? "Won" : "Lost") : "";
    const result = tone === "tie" ? "Tie" : spoken(victor(view, round.winner));
    row.dataset.tone = tone;
    row.dataset.winner = `${sidesOf(view).indexOf(round.winner)}`;
    setSentence(find(row, "b"), word || nameOf(view, round.winner));
    setText(row, ".unseen", `Round ${round.round}: ${words.join(" against ")}. ${result}.`);
  };
  setRows(strip, "round", entries, fill, { sorted: true });
}
