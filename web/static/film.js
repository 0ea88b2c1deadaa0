/** @import { Room } from "./types.js" */

/** @typedef {{view: Room<any>, frames: {ms: number, patch: object}[], truncated?: boolean}} Film */

const FRAMES_PER_STILL = 200;

/**
 * Makes a film seekable. It keeps a still every so often, since a long game's views would not all fit.
 * @param {Film} film @param {(view: Room<any>) => void} inspect Shown each view once, in order.
 * @returns {(ms: number) => Room<any>} The view at a time.
 */
export function indexFilm({ view, frames }, inspect) {
  const stills = [{ ms: 0, view }];
  frames.forEach(({ ms, patch }, i) => {
    view = patched(view, patch);
    inspect(view);
    if ((i + 1) % FRAMES_PER_STILL === 0) stills.push({ ms, view });
  });
  return (ms) => {
    const still = stills.filter((still) => still.ms <= ms).length - 1;
    return frames
      .slice(still * FRAMES_PER_STILL, (still + 1) * FRAMES_PER_STILL)
      .filter((frame) => frame.ms <= ms)
      .reduce((view, { patch }) => patched(view, patch), stills[still].view);
  };
}

/** Applies a JSON Merge Patch to a copy. @param {any} target @param {any} patch @returns {any} */
function patched(target, patch) {
  if (patch?.constructor !== Object) return patch;
  const changes = Object.keys(patch).map((key) => [key, patched(target?.[key], patch[key])]);
  const entries = Object.entries({ ...target, ...Object.fromEntries(changes) });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}
