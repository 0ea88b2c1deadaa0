/** @import { Room } from "../types.js" */
import { merge } from "../connection/patch.js";

/** @typedef {{view: Room<any>, frames: {ms: number, patch: object, events?: unknown[]}[], truncated?: boolean}} Recording */

const KEYFRAME_INTERVAL = 200; // in frames
/** Long enough to read a round's result. */
const LONGEST_WAIT_MS = 2000;

/** Returns the recording with each long wait between two frames cut short. @param {Recording} recording @returns {Recording} */
export function shortenWaits(recording) {
  let ms = 0;
  const frames = recording.frames.map((frame, i) => {
    ms += Math.min(LONGEST_WAIT_MS, frame.ms - (recording.frames[i - 1]?.ms ?? 0));
    return { ...frame, ms };
  });
  return { ...recording, frames };
}

/** @param {Recording} recording */
export function lengthOf({ frames }) {
  return frames.at(-1)?.ms ?? 0;
}

/** Yields the view after each frame. @param {Recording} recording */
export function* viewsOf({ view, frames }) {
  for (const { patch } of frames) {
    view = merge(view, patch);
    yield view;
  }
}

/** Returns the events after one time, up to another. @param {Recording} recording @param {number} from @param {number} to */
export function eventsBetween({ frames }, from, to) {
  return frames.filter(({ ms, events }) => events && ms > from && ms <= to).flatMap(({ events }) => events);
}

/**
 * Makes a recording seekable. It keeps only a keyframe every so often, since a long game's views would not all fit.
 * @param {Recording} recording @returns {(ms: number) => Room<any>} The view at a time: the same object until the next frame.
 */
export function seekable({ view, frames }) {
  const keyframes = [view];
  frames.forEach(({ patch }, i) => {
    view = merge(view, patch);
    if ((i + 1) % KEYFRAME_INTERVAL === 0) keyframes.push(view);
  });
  let at = { played: 0, view: keyframes[0] };
  return (ms) => {
    const due = frames.findLastIndex((frame) => frame.ms <= ms) + 1;
    const nearest = Math.floor(due / KEYFRAME_INTERVAL);
    const keyframe = { played: nearest * KEYFRAME_INTERVAL, view: keyframes[nearest] };
    const from = at.played >= keyframe.played && at.played <= due ? at : keyframe;
    at = {
      played: due,
      view: frames.slice(from.played, due).reduce((view, { patch }) => merge(view, patch), from.view),
    };
    return at.view;
  };
}
