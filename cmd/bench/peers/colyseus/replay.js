// Plays games that Throwdown's engine has recorded, and fails unless a Colyseus client sees the same after each input.
// It prints each room's game and then its patches, for the test in cmd/bench/internal/peers: node replay.js FILE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Decoder, Encoder } from "@colyseus/schema";
import { Battle, GREY, VOLLEY } from "./games/battle.js";
import { WIDTH } from "./games/board.js";
import { Rpsls } from "./games/rpsls.js";
import { HEADINGS, Snake } from "./games/snake.js";
import { NOBODY, OVER, PLAYING } from "./games/state.js";
import { Tetris } from "./games/tetris.js";

const SEATS = "abcdefgh";
const CELLS = ".OISZLJT";
const KEYS = ["left", "right", "down", "up"];
const SHAPES = ["rock", "paper", "scissors", "lizard", "spock"];

/** Leaves out what Go's omitempty does. */
const nonzero = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value && value.length !== 0));
const bySeat = (items, view) => Object.fromEntries(items.map((item, i) => [SEATS[i], view(item)]));

function rowText(row) {
  const cells = Array.from({ length: WIDTH }, (_, x) => CELLS[(row >> (3 * x)) & 7]).join("");
  return row & GREY ? cells.replace(/[^.]/g, "#") : cells;
}

function boardView({ rows, kind, x, y, n }) {
  return { rows: { ...rows.map(rowText) }, piece: { kind: CELLS[kind], x, y, n } };
}

function battleBoardView(board) {
  const incoming = board.incoming.map((volley) => ({
    rows: volley % VOLLEY,
    at: Math.floor(volley / VOLLEY),
  }));
  const { cleared, floorAt, out, place } = board;
  return { ...boardView(board), cleared, ...nonzero({ incoming, floor_at: floorAt, out, place }) };
}

function attackView(event) {
  const [from, to, rows, blocked, sunk] = [0, 4, 8, 12, 16].map((bits) => (event >> bits) & 15);
  return { from: SEATS[from], to: SEATS[to], rows, ...nonzero({ blocked, sunk }) };
}

function lineView({ head, tail, heading, grow, points, bends, turns }) {
  const queued = turns.map((turn) => ({ step: turn >> 2, heading: HEADINGS[turn & 3] }));
  return { points, ...nonzero({ head, tail, heading, grow, bends: bends.toReversed(), turns: queued }) };
}

function rpslsView({ round, scoreA, scoreB, ties, firstTo, picked, lastA, lastB, lastWinner }) {
  const last = { round: round - 1, a: SHAPES[lastA], b: SHAPES[lastB], winner: SEATS[lastWinner] ?? "tie" };
  return {
    round,
    scores: { a: scoreA, b: scoreB },
    ties,
    first_to: firstTo,
    picked: nonzero({ a: (picked & 1) > 0, b: (picked & 2) > 0 }),
    ...(round > 1 && { last }),
  };
}

const GAMES = {
  tetris: { Game: Tetris, moves: KEYS, view: boardView },
  battle: {
    Game: Battle,
    moves: KEYS,
    view: ({ ticks, boards }) => ({ ticks, boards: bySeat(boards, battleBoardView) }),
    event: attackView,
  },
  snake: {
    Game: Snake,
    moves: KEYS,
    view: ({ now, end, pace, apples, snakes }) => ({
      now,
      end,
      pace,
      apples,
      snakes: bySeat(snakes, lineView),
    }),
    event: (event) => ({
      kind: event & 1 ? "crash" : "apple",
      seat: SEATS[(event >> 1) & 7],
      cell: event >> 4,
    }),
  },
  rpsls: { Game: Rpsls, moves: SHAPES, view: rpslsView },
};

/** Reduces the engine's random numbers as Go's IntN does. */
function randomFrom(draws) {
  return (n) => {
    const draw = BigInt(draws.shift());
    return Number(n & (n - 1) ? (draw * BigInt(n)) >> 64n : draw & BigInt(n - 1));
  };
}

/** Plays a room's games on one state, as GameRoom does. */
function replay({ game, options, games }) {
  const { Game, moves, view, event } = GAMES[game];
  const state = new Game();
  const encoder = new Encoder(state);
  const decoder = new Decoder(new Game());
  state.setUp(options);
  const printed = [{ game }];
  for (const [number, { draws, steps }] of games.entries()) {
    const random = randomFrom(draws);
    for (const [i, step] of steps.entries()) {
      const where = `${game} ${JSON.stringify(options)}, game ${number}, step ${i}`;
      if (step.kind === "start") state.assign({ status: PLAYING, winner: NOBODY }).start(random);
      else if (step.kind === "tick") state.tick(random);
      else {
        const answered = state.move(step.seat, moves.indexOf(step.move), step.aim, i & 255);
        assert.equal(answered, step.changed || game === "snake", where);
      }
      // The steps with no view are sent together with the next, as at a patch rate.
      if (!step.view) continue;
      const patch = Buffer.from(encoder.encode());
      printed.push({ patch: patch.toString("base64"), view: step.view, over: step.over });
      decoder.decode(patch);
      encoder.discardChanges();
      const seen = decoder.state.toJSON();
      delete step.view.last?.reason;
      const got = { where, view: view(seen), over: seen.status === OVER, winner: seen.winner };
      assert.deepEqual(got, { where, view: step.view, over: step.over, winner: step.winner });
      const stepped = step.kind === "tick" && (game !== "snake" || seen.now % seen.pace === 0);
      if (event && stepped) assert.deepEqual(seen.events.map(event), step.events ?? [], where);
    }
  }
  console.log(printed.map((line) => JSON.stringify(line)).join("\n"));
}

for (const line of readFileSync(process.argv[2], "utf8").trim().split("\n")) replay(JSON.parse(line));
