/** @import { Room, Screen } from "../types.js" */
/** @import { Tournament } from "./types.js" */
import { hasPart } from "../games/registry.js";
import { startStage } from "../games/stage.js";
import { listNames } from "../match/seats.js";
import { find } from "../ui/dom.js";
import { setSentence } from "../ui/sentence.js";

/**
 * Draws the tournament's featured match for those who are not playing.
 * @param {Screen} screen @param {HTMLElement} panel @returns {(view?: Tournament) => void} Without a view, it stops.
 */
export function startFeatured({ server, signal }, panel) {
  let life = new AbortController();
  /** @type {string | undefined} */
  let shown;
  signal.addEventListener("abort", () => life.abort());
  return (view) => {
    // To watch a match of their own would start its clock before the player sees it.
    const id =
      view && view.featured !== view.match && hasPart(view.game, "mount") ? view.featured : undefined;
    if (id === shown) return;
    shown = id;
    life.abort();
    life = new AbortController();
    panel.hidden = !id;
    if (!view || !id) return;
    const draw = startStage({ server, signal: life.signal }, find(panel, ".picture-box"), view.game);
    const { stop } = server.watch(id, (/** @type {Room<unknown>} */ room, events) => {
      setSentence(find(panel, "header small"), listNames(room, Object.keys(room.seats)));
      draw("thumbnail", room, events);
    });
    life.signal.addEventListener("abort", stop);
  };
}
