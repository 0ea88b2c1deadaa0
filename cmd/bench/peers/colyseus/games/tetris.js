// The rules of engine/tetris.
import { boardFields, clear, drawKind, FELL, fall, release, shift, showRows, TOPPED_OUT } from "./board.js";
import { GameState, OVER } from "./state.js";

export const Tetris = GameState.extend(
  {
    ...boardFields(),

    setUp() {},

    start(random) {
      clear(this);
      release(this, drawKind(random));
    },

    move(_seat, move, n, seq) {
      return shift(this, move, n, seq);
    },

    tick(random) {
      const outcome = fall(this);
      if (outcome === TOPPED_OUT) {
        this.status = OVER;
      } else if (outcome !== FELL) {
        showRows(this);
        release(this, drawKind(random));
      }
    },
  },
  "Tetris",
);
