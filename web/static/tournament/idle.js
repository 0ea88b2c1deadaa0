/** @import { Room } from "../types.js" */

const INPUTS = ["pointerdown", "click", "keydown"]; // a screen reader sends only the click

/**
 * Notices a player who sits through a whole match without touching the page.
 * @param {AbortSignal} signal @param {() => void} onIdle
 */
export function startIdleWatch(signal, onIdle) {
  let touched = true;

  /** Input inside a frame does not reach the page around it. @param {EventTarget} target */
  function listenTo(target) {
    for (const type of INPUTS) target.addEventListener(type, touch, { capture: true, signal });
  }

  function touch() {
    touched = true;
  }

  listenTo(window);
  return {
    listenTo,
    begin() {
      touched = false;
    },
    /** A winner may have had nothing to do, as when the opponent leaves. @param {Room<unknown>} room */
    end({ winner, you }) {
      if (!touched && winner !== you) onIdle();
      touch();
    },
  };
}
