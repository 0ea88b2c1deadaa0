import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { clearedRows } from "../../../static/games/tetris/clearing.js";
import { afterMove, cellsOf } from "../../../static/games/tetris/piece.js";
import { predictor } from "../../../static/games/tetris/predict.js";

/** A grid that ends in the given rows. */
const grid = (...lines) => ({ ...[...Array(20 - lines.length).fill(".........."), ...lines] });

test("a move does in the browser what it does in the engine", () => {
  const options = { cwd: new URL(".", import.meta.url), encoding: "utf8", maxBuffer: Infinity };
  const lines = execFileSync("go", ["run", "./movecases"], options).trim().split("\n");
  const met = new Set();
  for (const line of lines) {
    const { before, move, n, after } = JSON.parse(line);
    assert.deepEqual(afterMove(before, { move, n }).piece, after, line);
    met.add(`${after.kind} ${move} ${outcome(before.piece, move, n, after)}`);
  }
  for (const kind of "OISZLJT") {
    for (const move of ["left", "right", "down"]) {
      for (const end of ["moves", "is late", "meets the edge", "meets a cell"]) {
        assert.ok(met.has(`${kind} ${move} ${end}`), `no case where ${kind} ${move} ${end}`);
      }
    }
  }
});

function outcome(piece, move, n, after) {
  if (n !== piece.n) return "is late";
  if (after.x !== piece.x || after.y !== piece.y) return "moves";
  const atEdge = cellsOf(piece).some(({ x, y }) => ({ left: x === 0, right: x === 9, down: y === 19 })[move]);
  return atEdge ? "meets the edge" : "meets a cell";
}

/** A predictor, and a server that answers when the test says so. */
function rig(rows, piece) {
  const server = { state: { rows, piece }, asked: [] };
  const send = (move, args) =>
    new Promise((resolve, reject) => server.asked.push({ fields: { move, args }, resolve, reject }));
  server.moveTo = (change) => {
    server.state = { rows, piece: { ...server.state.piece, ...change } };
  };
  const confirmed = () => server.state;
  return { server, moves: predictor(send, confirmed, () => !server.over) };
}

const O = { kind: "O", x: 0, y: 0, n: 1 };

test("an answer takes the place of its guess, and a tick keeps the guesses", async () => {
  const { server, moves } = rig(grid(), O);
  const [first] = [moves.play("right"), moves.play("right")];
  assert.deepEqual(moves.state().piece, { ...O, x: 2 });
  server.moveTo({ x: 1 });
  server.asked[0].resolve();
  await first;
  assert.deepEqual(moves.state().piece, { ...O, x: 2 });
  server.moveTo({ y: 1 });
  assert.deepEqual(moves.state().piece, { ...O, x: 2, y: 1 });
});

test("a tick that crosses a move and blocks it takes the guess back", () => {
  const { server, moves } = rig(grid("..OO......", "..OO......"), { ...O, y: 16 });
  moves.play("right");
  assert.equal(moves.state().piece.x, 1);
  server.moveTo({ y: 17 });
  assert.deepEqual(moves.state().piece, { ...O, y: 17 });
});

test("a guess does not reach the next piece", () => {
  const { server, moves } = rig(grid(), O);
  moves.play("right");
  assert.deepEqual(server.asked[0].fields, { move: "right", args: { n: 1 } });
  server.moveTo({ n: 2 });
  assert.deepEqual(moves.state().piece, { ...O, n: 2 });
});

test("a refused move is taken back", async () => {
  const { server, moves } = rig(grid(), O);
  const answer = moves.play("down");
  server.asked[0].reject(new Error("offline"));
  await assert.rejects(answer);
  assert.deepEqual(moves.state().piece, O);
});

test("once the server takes no moves, none is shown or sent", () => {
  const { server, moves } = rig(grid(), O);
  moves.play("right");
  server.over = true;
  assert.deepEqual(moves.state().piece, O);
  moves.play("right");
  assert.equal(server.asked.length, 1);
});

test("blocked moves are not sent, and a stalled link gathers less than the server's burst", () => {
  const { server, moves } = rig(grid(), O);
  moves.play("left");
  assert.equal(server.asked.length, 0);
  for (let i = 0; i < 500; i++) moves.play(i % 2 ? "left" : "right");
  assert.equal(server.asked.length, 100);
});

test("the cleared rows are told from two states, unless more happened between them", () => {
  const rows = grid("LLLLLLLLL.", "JJJJ.JJJJ.", "SSSSSSSSS.", "ZZZZZZZZZ.");
  const after = { rows: grid("JJJJ.JJJJI"), piece: { ...O, n: 2 } };
  const piece = { kind: "I", x: 9, y: 16, n: 1 };
  assert.deepEqual(clearedRows({ rows, piece }, after), [16, 18, 19]);
  assert.deepEqual(clearedRows({ rows, piece: { ...piece, y: 15 } }, after), []);
  assert.deepEqual(clearedRows({ rows, piece }, { rows, piece }), []);
});
