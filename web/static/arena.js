/** @import { Duel, Room, Seat } from "./types.js" */
import { find, setText } from "./dom.js";
import { tag } from "./names.js";
import { announce } from "./notices.js";
import { startReveal } from "./reveal.js";
import { nameOf, namesCollide, sceneOf, sidesOf } from "./scene.js";

/**
 * Runs the scoreboard and the reveal, for a live duel or a replayed one.
 * @param {HTMLElement} arena @param {AbortSignal} signal @param {Room<Duel>} first
 * @returns {(view: Room<Duel>) => void}
 */
export function startArena(arena, signal, first) {
  const canvas = find(arena, "canvas", HTMLCanvasElement);
  const reveal = startReveal(canvas, signal, sceneOf(first));
  return (view) => {
    const scene = sceneOf(view);
    const verdict = `${scene.caption}: ${scene.headline} ${scene.detail}`;
    if (reveal(scene) && scene.tone !== "idle") announce(verdict);
    canvas.ariaLabel = verdict;
    renderScoreboard(arena, view);
  };
}

/** @param {HTMLElement} arena @param {Room<Duel>} view */
function renderScoreboard(arena, view) {
  sidesOf(view).forEach((seat, i) => {
    const side = find(arena, i === 0 ? ".near" : ".far");
    const player = view.seats[seat];
    const note = view.status === "over" ? noteAfter(player) : noteOn(player, view.state.picked[seat]);
    setText(side, "bdi", player?.name ?? nameOf(view, seat));
    setText(side, ".seat-tag", namesCollide(view) ? tag(player.id) : "");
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

/** @param {Seat | undefined} seat */
function noteAfter(seat) {
  if (seat?.left) return "Left";
  if (seat?.away) return "Away";
  return seat?.rematch ? "Wants a rematch" : "";
}
