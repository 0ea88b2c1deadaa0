// The rules of docs/snake.
import { schema, t } from "@colyseus/schema";
import { GameState, NOBODY, OVER } from "./state.js";

export const PER_SECOND = 20;
const SIZE = 32;
const RESPAWN_TICKS = 2 * PER_SECOND;
const GROWTH = 3;
const MAX_TURNS = 3;
const APPLES = 6;

/** What the moves left, right, down and up add to the head's cell. */
export const HEADINGS = [-1, 1, SIZE, -SIZE];

const APPLE = 0;
const CRASH = 1;

/** A line from the tail through the bends to the head, which is 0 after a crash. */
const Line = schema(
  {
    head: t.uint16(),
    tail: t.uint16(),
    heading: t.int8(),
    grow: t.uint8(),
    points: t.uint16(),
    /** The seq of the last move. */
    ack: t.uint8(),
    bends: t.array("uint16"),
    /** Each is its step times 4, plus its move. */
    turns: t.array("uint16"),
  },
  "Line",
);

/** The rules work on plain arrays, because each read of an ArraySchema goes through a Proxy. */
class Player {
  line = new Line();
  /** From the head. */
  body = [];
  turns = [];
  backAt = 0;
  crashed = false;

  turn(move, step) {
    const { turns } = this;
    const last = turns.length > 0 ? HEADINGS[turns.at(-1) & 3] : this.line.heading;
    if (this.body.length === 0 || turns.length === MAX_TURNS) return;
    if (Math.abs(HEADINGS[move]) === Math.abs(last)) return;
    turns.push((step << 2) | move);
    this.line.turns.push((step << 2) | move);
  }

  advance(step) {
    const { body, turns, line } = this;
    if (body.length === 0) return;
    if (turns.length > 0 && turns[0] >> 2 <= step) {
      line.heading = HEADINGS[turns.shift() & 3];
      line.turns.shift();
    }
    body.unshift(body[0] + line.heading);
    line.head = body[0];
    if (this.bendsAt(1)) line.bends.push(body[1]);
    if (line.grow > 0) {
      line.grow--;
      return;
    }
    if (this.bendsAt(body.length - 2)) line.bends.shift();
    body.pop();
    line.tail = body[body.length - 1];
  }

  bendsAt(i) {
    const { body } = this;
    return body.length > 2 && body[i - 1] - body[i] !== body[i] - body[i + 1];
  }

  remove(points) {
    this.body.length = 0;
    this.turns.length = 0;
    this.line.assign({ head: 0, tail: 0, heading: 0, grow: 0, points });
    this.line.bends.clear();
    this.line.turns.clear();
  }

  /** Starts towards the farther side. */
  hatch(cell) {
    this.body.push(cell);
    this.line.assign({ head: cell, tail: cell, heading: cell % SIZE >= SIZE / 2 ? -1 : 1, grow: GROWTH });
  }
}

export const Snake = GameState.extend(
  {
    now: t.uint16(),
    end: t.uint16(),
    pace: t.uint8(),
    apples: t.array("uint16"),
    snakes: t.array(Line),
    /** The last step's events, with a bit for the kind, three for the seat and then the cell. A message would cost a write. */
    events: t.array("uint16"),
    seats: t.array(Line).noSync(),
    /** The apples again, without the Proxy. */
    food: t.array("uint16").noSync(),

    setUp({ seats, speed = 1, time = 1 }) {
      this.pace = 3 - speed;
      this.end = [30, 60, 180][time] * PER_SECOND;
      this.seats = Array.from({ length: seats }, () => new Player());
      this.snakes.push(...this.seats.map((player) => player.line));
    },

    start(random) {
      this.now = 0;
      this.food = new Array(APPLES).fill(0);
      this.events.clear();
      for (const player of this.seats) player.remove(0);
      for (const player of this.seats) player.hatch(this.freeCell(random));
      for (let i = 0; i < APPLES; i++) this.placeApple(i, random);
    },

    move(seat, move, step, seq) {
      if (move >= HEADINGS.length) return false;
      this.seats[seat].turn(move, Math.min(step, Math.floor((this.now + PER_SECOND) / this.pace)));
      this.seats[seat].line.ack = seq;
      return true;
    },

    tick(random) {
      this.now++;
      if (this.now % this.pace === 0) this.step(random);
      if (this.now >= this.end) this.finish();
    },

    /** Moves all the snakes before it judges any. */
    step(random) {
      const { seats } = this;
      this.events.clear();
      for (const player of seats) player.advance(this.now / this.pace);
      for (const player of seats) {
        const { body } = player;
        player.crashed = body.length > 0 && (isWall(body[0]) || this.occupants(body[0]) > 1);
      }
      for (let seat = 0; seat < seats.length; seat++) this.judge(seat, random);
    },

    judge(seat, random) {
      const player = this.seats[seat];
      const { body, line } = player;
      if (body.length === 0) {
        if (this.now >= player.backAt) player.hatch(this.freeCell(random));
      } else if (player.crashed) {
        this.events.push(CRASH | (seat << 1) | (body[0] << 4));
        player.remove(Math.max(line.points - 1, 0));
        player.backAt = this.now + RESPAWN_TICKS;
      } else if (this.food.includes(body[0])) {
        this.events.push(APPLE | (seat << 1) | (body[0] << 4));
        this.placeApple(this.food.indexOf(body[0]), random);
        line.points++;
        line.grow += GROWTH;
      }
    },

    placeApple(i, random) {
      this.food[i] = this.freeCell(random);
      this.apples[i] = this.food[i];
    },

    /** Settles for a taken cell if the arena is all but full. */
    freeCell(random) {
      let cell = 0;
      for (let tries = 0; tries < 100; tries++) {
        cell = (2 + random(SIZE - 4)) * SIZE + 2 + random(SIZE - 4);
        if (this.occupants(cell) === 0 && !this.food.includes(cell)) break;
      }
      return cell;
    },

    occupants(cell) {
      let count = 0;
      for (const { body } of this.seats) {
        for (let i = 0; i < body.length; i++) if (body[i] === cell) count++;
      }
      return count;
    },

    finish() {
      const points = this.seats.map((player) => player.line.points);
      const best = Math.max(...points);
      this.winner = points.indexOf(best) === points.lastIndexOf(best) ? points.indexOf(best) : NOBODY;
      this.status = OVER;
    },
  },
  "Snake",
);

function isWall(cell) {
  const x = cell % SIZE;
  return x === 0 || x === SIZE - 1 || cell < SIZE || cell >= SIZE * (SIZE - 1);
}
