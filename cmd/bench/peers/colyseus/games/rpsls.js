// The rules of a match of engine/rpsls, with no clock for picks.
import { t } from "@colyseus/schema";
import { GameState, NOBODY, OVER } from "./state.js";

const [ROCK, PAPER, SCISSORS, LIZARD, SPOCK] = [0, 1, 2, 3, 4];

/** By shape, the two that it beats. */
const BEATS = [
  [SCISSORS, LIZARD],
  [ROCK, SPOCK],
  [PAPER, LIZARD],
  [PAPER, SPOCK],
  [ROCK, SCISSORS],
];
const BOTH = 0b11;

export const Rpsls = GameState.extend(
  {
    round: t.uint16(),
    /** A bit for each seat that has picked. That, or the next round, answers a pick. */
    picked: t.uint8(),
    scoreA: t.uint8(),
    scoreB: t.uint8(),
    ties: t.uint16(),
    firstTo: t.uint8(),
    /** The round before this one, if there is one. A client can word its reason from the shapes. */
    lastA: t.uint8(),
    lastB: t.uint8(),
    lastWinner: t.int8(),
    /** Nobody is sent the picks until both are in. Players know their own, and a StateView would cost more. */
    pickA: t.uint8().noSync().default(ROCK),
    pickB: t.uint8().noSync().default(ROCK),

    setUp({ first_to = 3 }) {
      this.firstTo = first_to;
    },

    start() {
      this.assign({ round: 1, picked: 0, scoreA: 0, scoreB: 0, ties: 0 });
    },

    move(seat, shape, round) {
      if (shape >= BEATS.length || round !== this.round || this.picked & (1 << seat)) return false;
      if (seat === 0) this.pickA = shape;
      else this.pickB = shape;
      const picked = this.picked | (1 << seat);
      if (picked === BOTH) this.finishRound(this.pickA, this.pickB);
      else this.picked = picked;
      return true;
    },

    finishRound(a, b) {
      this.lastA = a;
      this.lastB = b;
      this.picked = 0;
      this.round++;
      if (a === b) {
        this.lastWinner = NOBODY;
        this.ties++;
        return;
      }
      this.lastWinner = BEATS[a].includes(b) ? 0 : 1;
      const score = this.lastWinner === 0 ? ++this.scoreA : ++this.scoreB;
      if (score < this.firstTo) return;
      this.winner = this.lastWinner;
      this.status = OVER;
    },
  },
  "Rpsls",
);
