/** @import { Room, Seat } from "../../types.js" */
/** @import { Duel } from "./types.js" */

import { find, setText } from "../../ui/dom.js";
import { seatTag } from "../../ui/names.js";
import { spoken } from "../../ui/sentence.js";
import { startClock } from "./clock.js";
import { startReveal } from "./reveal.js";
import { nameOf, sceneOf, sidesOf } from "./scene.js";

/**
 * Runs the scoreboard, the clock and the reveal, for a live duel or a replayed one.
 * @param {HTMLElement} arena @param {AbortSignal} signal @param {Room<Duel>} first
 * @param {(text: string) => void} announce
 * @returns {(view: Room<Duel>) => void}
 */
export function startArena(arena, signal, first, announce) {
  const canvas = find(arena, "canvas", HTMLCanvasElement);
  const reveal = startReveal(canvas, signal, sceneOf(first));
  const showClock = startClock(find(arena, ".pick-clock"), announce);
  return (view) => {
    const scene = sceneOf(view);
    const verdict = spoken(`${scene.caption}: ${scene.headline} ${scene.detail}`);
    const isNew = reveal(scene);
    if (isNew && scene.tone !== "idle") announce(verdict);
    canvas.ariaLabel = verdict;
    renderScoreboard(arena, view);
    showClock(view);
  };
}

/** @param {HTMLElement} arena @param {Room<Duel>} view */
function renderScoreboard(arena, view) {
  sidesOf(view).forEach((seat, i) => {
    const side = find(arena, i === 0 ? ".near" : ".far");
    const player = view.seats[seat];
    const note =
      view.status === "over" ? noteAfter(player, view.final) : noteOn(player, view.state.picked[seat]);
    setText(side, "bdi", player?.name ?? nameOf(view, seat));
    setText(side, ".seat-tag", player ? seatTag(view, seat) : "");
    setText(side, ".score", view.state.scores[seat]);
    setText(side, ".note", note || (seat === view.you ? "You" : ""));
    side.classList.toggle("flagged", note !== "");
  });
  setText(arena, ".ties .score", view.state.ties);
}

/** @param {Seat | undefined} seat @param {boolean} picked */
function noteOn(seat, picked) {
  if (seat?.forfeit_in) return `Away: forfeits in ${seat.forfeit_in} s`;
  if (seat?.away) return "Away";
  return picked ? "Picked" : "";
}

/** @param {Seat | undefined} seat @param {boolean} [final] with no rematch to wait for, nobody is missed */
function noteAfter(seat, final) {
  if (seat?.left) return "Left";
  if (seat?.away && !final) return "Away";
  return seat?.rematch ? "Wants a rematch" : "";
}
