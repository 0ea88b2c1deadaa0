/** @import { Parts } from "../types.js" */
/** @import { Tetris } from "./types.js" */
import { surface } from "../../ui/canvas.js";
import { paintBoard } from "./board.js";

/** A board that is only looked at, on the wall or in a replay. @type {Parts["mount"]} */
export function mount(element, game) {
  const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: "Tetris board" });
  const stamp = Object.assign(document.createElement("p"), { className: "ended", textContent: "Game over" });
  element.classList.add(`${game.mode}-board`);
  element.append(canvas, ...(game.mode === "replay" ? [stamp] : []));
  /** @type {Tetris | undefined} */
  let state;
  const repaint = surface(canvas, game.signal, (pen) => state && paintBoard(pen, state));
  return {
    draw(view) {
      if (view.state !== state) repaint();
      state = view.state;
      stamp.hidden = view.status !== "over";
    },
  };
}
