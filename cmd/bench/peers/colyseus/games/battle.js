// The rules of engine/battle.
import { schema, t } from "@colyseus/schema";
import {
  boardFields,
  clear,
  drawKind,
  FELL,
  FULL,
  fall,
  fits,
  HEIGHT,
  release,
  removeRow,
  shift,
  showRows,
  TOPPED_OUT,
  WIDTH,
} from "./board.js";
import { GameState, NOBODY, OVER } from "./state.js";

const WARNING = 5;
const LAST_TICK = 300;
const WORTH = 2;

/** Marks a row that has risen. All its cells are grey, since to fill its gap is to clear it. */
export const GREY = 1 << 30;

/** A volley is its tick times this, plus its rows. */
export const VOLLEY = 16;

const Board = schema(
  {
    ...boardFields(),
    cleared: t.uint16(),
    floorAt: t.uint16(),
    out: t.boolean(),
    place: t.uint8(),
    incoming: t.array("uint16"),
    /** The rows in incoming, so that most ticks need not read it. */
    owed: t.number().noSync().default(0),

    /** How high the stack would be with all that is on its way. */
    burden() {
      let top = 0;
      while (top < HEIGHT && this.grid[top] === 0) top++;
      return HEIGHT - top + this.owed;
    },

    /** Cancels up to so many incoming rows, the earliest first, and returns how many it did. */
    block(rows) {
      const blocked = Math.min(rows, this.owed);
      this.owed -= blocked;
      let left = blocked;
      while (left > 0 && this.incoming[0] % VOLLEY <= left) left -= this.incoming.shift() % VOLLEY;
      if (left > 0) this.incoming[0] -= left;
      return blocked;
    },

    /** Takes up to so many grey rows from the bottom, and returns how many it did. */
    sink(rows) {
      let sunk = 0;
      for (; sunk < rows && this.grid[HEIGHT - 1] & GREY; sunk++) removeRow(this.grid, HEIGHT - 1);
      return sunk;
    },

    takeDue(tick, nextFloor) {
      let rows = 0;
      while (rows < this.owed && this.incoming[0] < (tick + 1) * VOLLEY)
        rows += this.incoming.shift() % VOLLEY;
      this.owed -= rows;
      if (this.floorAt > tick) return rows;
      this.floorAt = nextFloor;
      return rows + 1;
    },

    raise(rows, random) {
      const grey = GREY | (FULL ^ (1 << (3 * random(WIDTH))));
      for (let i = 0; i < rows; i++) {
        if (this.grid[0] !== 0) {
          this.out = true;
          break;
        }
        this.grid.copyWithin(0, 1);
        this.grid[HEIGHT - 1] = grey;
        if (!fits(this, this.x, this.y)) this.y--;
      }
      showRows(this);
    },
  },
  "Board",
);

export const Battle = GameState.extend(
  {
    ticks: t.uint16(),
    boards: t.array(Board),
    /** The last tick's attacks, with four bits each for from, to, rows, blocked and sunk. A message would cost a write. */
    events: t.array("uint32"),
    /** The boards again, without the Proxy. */
    seats: t.array(Board).noSync(),
    /** The kind of each piece that the fastest player has had. */
    dealt: t.array("uint8").noSync(),
    fastFloor: t.boolean().noSync(),

    setUp({ seats, fast_floor }) {
      this.fastFloor = fast_floor > 0;
      this.seats = Array.from({ length: seats }, () => new Board());
      this.boards.push(...this.seats);
    },

    start(random) {
      this.ticks = 0;
      this.dealt = [];
      this.events.clear();
      for (const board of this.seats) {
        clear(board);
        board.assign({ cleared: 0, floorAt: this.nextFloor(), out: false, place: 0 });
        this.deal(board, random);
      }
    },

    move(seat, move, n, seq) {
      const board = this.seats[seat];
      return !board.out && shift(board, move, n, seq);
    },

    tick(random) {
      this.ticks++;
      this.events.clear();
      const attacks = [];
      for (let seat = 0; seat < this.seats.length; seat++) {
        if (!this.seats[seat].out) this.drop(seat, attacks, random);
      }
      const nextFloor = this.nextFloor();
      for (const board of this.seats) {
        const rows = board.out ? 0 : board.takeDue(this.ticks, nextFloor);
        if (rows > 0) board.raise(rows, random);
      }
      for (const attack of shuffle(attacks, random)) this.launch(attack, random);
      if (this.ticks >= LAST_TICK || this.seats.some(hasJustFallen)) this.settle();
    },

    nextFloor() {
      const { ticks } = this;
      if (this.fastFloor) return ticks + Math.max(1, 8 - Math.floor(ticks / 6));
      return ticks + Math.max(4, 20 - Math.floor(ticks / 15));
    },

    deal(board, random) {
      if (board.n === this.dealt.length) this.dealt.push(drawKind(random));
      release(board, this.dealt[board.n]);
    },

    drop(seat, attacks, random) {
      const board = this.seats[seat];
      const cleared = fall(board);
      if (cleared === FELL) return;
      if (cleared === TOPPED_OUT) {
        board.out = true;
        return;
      }
      this.deal(board, random);
      if (cleared > 0) {
        board.cleared += cleared;
        board.floorAt = this.nextFloor();
        const rows = WORTH * cleared;
        const blocked = board.block(rows);
        attacks.push({ from: seat, rows, blocked, sunk: board.sink(rows - blocked) });
      }
      showRows(board);
    },

    /** Sends an attack to the opponent with the most room, or to any one of several. */
    launch({ from, rows, blocked, sunk }, random) {
      const { seats } = this;
      const standing = [...seats.keys()].filter((seat) => !seats[seat].out);
      let to = NOBODY;
      for (const seat of shuffle(standing, random)) {
        if (seat !== from && (to === NOBODY || seats[seat].burden() < seats[to].burden())) to = seat;
      }
      if (to === NOBODY) return;
      seats[to].incoming.push((this.ticks + WARNING) * VOLLEY + rows);
      seats[to].owed += rows;
      this.events.push(from | (to << 4) | (rows << 8) | (blocked << 12) | (sunk << 16));
    },

    /** Gives a place to those who have just gone out, and at the end to the rest. */
    settle() {
      const standing = this.seats.filter((board) => !board.out);
      rank(this.seats.filter(hasJustFallen), standing.length + 1);
      if (standing.length > 1 && this.ticks < LAST_TICK) return;
      rank(standing, 1);
      this.status = OVER;
      const first = this.seats.filter((board) => board.place === 1);
      if (first.length > 1) return;
      this.winner = this.seats.indexOf(first[0]);
      first[0].out = false;
    },
  },
  "Battle",
);

function hasJustFallen(board) {
  return board.out && board.place === 0;
}

function rank(boards, from) {
  for (const board of boards) {
    board.place = from + boards.filter((other) => other.cleared > board.cleared).length;
    board.floorAt = 0;
    board.owed = 0;
    board.incoming.clear();
  }
}

function shuffle(items, random) {
  for (let i = items.length - 1; i > 0; i--) {
    const j = random(i + 1);
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}
