/** @import { Screen } from "../types.js" */
import { startStage } from "../games/stage.js";

/**
 * Draws matches live, but only so many at a time: a connection may watch few topics. The others wait their turn.
 * @param {Screen["server"]} server @param {number} limit
 * @returns {(box: HTMLElement, id: string, game: string, signal: AbortSignal) => void} Draws a room until the signal aborts.
 */
export function startPictures(server, limit) {
  /** @type {Set<{begin?: () => void}>} */
  const wanted = new Set();

  function admit() {
    for (const picture of [...wanted].slice(0, limit)) {
      picture.begin?.();
      picture.begin = undefined;
    }
  }

  return (box, id, game, signal) => {
    const picture = {
      begin() {
        const draw = startStage({ server, signal }, box, game);
        signal.addEventListener(
          "abort",
          server.watch(id, (view, events) => draw("thumbnail", view, events)).stop,
        );
      },
    };
    wanted.add(picture);
    signal.addEventListener("abort", () => {
      wanted.delete(picture);
      queueMicrotask(admit); // by when the others have gone too, if the screen has
    });
    admit();
  };
}
