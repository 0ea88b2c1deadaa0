// What every game's state has. The Go driver reads fields by their position, so it follows any change here.
import { schema, t } from "@colyseus/schema";

export const READY = 0;
export const PLAYING = 1;
export const OVER = 2;
export const NOBODY = -1;

/**
 * A game extends this with its fields and these methods, where random(n) is a whole number below n:
 *
 *     setUp(options)                once, with the number of seats and the game's own options
 *     start(random)                 for each game, on the same objects, so that only what differs is sent
 *     move(seat, move, aim, seq)    false if nothing in the state will answer it
 *     tick(random)                  unless it is a game of turns
 */
export const GameState = schema(
  {
    status: t.uint8().default(READY),
    winner: t.int8().default(NOBODY),
    /** A bit for each seat that has asked for another game. */
    again: t.uint8().default(0),
    watchers: t.uint16().default(0),
    /** Each seat's session. */
    players: t.array("string"),
  },
  "GameState",
);
