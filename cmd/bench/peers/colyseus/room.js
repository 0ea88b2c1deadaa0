// The room that runs any of the games: its seats, its timer and its patches.
import { Room } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { NOBODY, OVER, PLAYING } from "./games/state.js";

// The types of message. A move's bytes are the move, its seq, and two for the piece, step or round that it is meant for.
const MOVE = 0;
const AGAIN = 1;
/** Answers a move that changed nothing, with its seq, and goes only to its player. */
const UNCHANGED = 2;

/** The longest that a timer can wait. A patchRate of null would start a 60 Hz timer in a room that does not tick. */
const NEVER = 2 ** 31 - 1;

const random = (n) => Math.floor(Math.random() * n);

export class GameRoom extends Room {
  #tickRate;
  #seats;
  #seated = 0;
  #patchesMoves;
  #patchesTicks;

  /** The creator chooses the seats and the game's options, and server.js the rest. */
  onCreate({ Game, bufferSize, tickRate, patchRate, perTick, ...options }) {
    this.#tickRate = tickRate;
    this.#seats = options.seats;
    this.#patchesMoves = !patchRate && !perTick;
    this.#patchesTicks = !patchRate || perTick;
    this.patchRate = this.#patchesTicks ? NEVER : patchRate;

    // Every room holds two buffers of this size, and the default is 16 KiB.
    Encoder.BUFFER_SIZE = bufferSize;
    this.state = new Game();
    this.state.setUp(options);
    this.onMessageBytes(MOVE, (client, bytes) => this.#move(client, bytes));
    this.onMessageBytes(AGAIN, (client) => this.#again(client));
  }

  /** The first to join are the players, and the rest watch. */
  onJoin(client) {
    if (this.#seated === this.#seats) {
      // A patch goes to the last client first, and that should be a player.
      this.clients.unshift(this.clients.pop());
      return;
    }
    client.userData = this.#seated++;
    this.state.players.push(client.sessionId);
    if (this.#seated === this.#seats) this.#start();
  }

  #start() {
    this.state.assign({ status: PLAYING, winner: NOBODY, again: 0 });
    this.state.start(random);
    if (this.#tickRate) this.setTimestep(() => this.#tick(), this.#tickRate);
    this.#changed(this.#patchesTicks);
  }

  #tick() {
    this.state.tick(random);
    if (this.state.status === OVER) this.setTimestep();
    this.#changed(this.#patchesTicks);
  }

  #move(client, bytes) {
    const { state } = this;
    const seat = client.userData;
    if (seat === undefined || bytes.length !== 4) return;
    if (state.status === PLAYING && state.move(seat, bytes[0], bytes.readUInt16LE(2), bytes[1])) {
      this.#changed(this.#patchesMoves);
    } else {
      client.sendBytes(UNCHANGED, bytes.subarray(1, 2));
    }
  }

  #again({ userData: seat }) {
    if (seat === undefined || this.state.status !== OVER) return;
    this.state.again |= 1 << seat;
    if (this.state.again === (1 << this.#seats) - 1) this.#start();
    else this.#changed(this.#patchesTicks);
  }

  /** The number of watchers goes with another change, so that a crowd's arrival causes no patches. */
  #changed(patchNow) {
    this.state.watchers = Math.max(0, this.clients.length - this.#seats);
    if (patchNow) this.broadcastPatch();
  }
}
