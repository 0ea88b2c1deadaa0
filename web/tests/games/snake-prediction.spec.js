import { fileURLToPath } from "node:url";
import { expect, test } from "../support/fixtures.js";

const MODULE = fileURLToPath(new URL("../../../docs/snake/snake.js", import.meta.url));
const [RIGHT, DOWN, LEFT] = [1, 32, -1];
const PACE = 2;
/** The ticks from a move to its ack: 150 ms, and the wait for the server's next frame. */
const TRIP = 4;
const FRAMES_PER_TICK = 5;
/** In cells. */
const FRAME_STRIDE = 1 / PACE / FRAMES_PER_TICK;
const cell = (x, y) => y * 32 + x;

/** Runs in the page. Mounts the module on a clock that only `tick` moves, and notes what it paints of the one snake. */
async function mountOnStoppedClock(framesPerTick) {
  let time = 0;
  let paint;
  let onKey;
  let line;
  let dots;
  const sent = [];
  performance.now = () => time;
  window.requestAnimationFrame = (callback) => {
    paint = callback;
    return 1;
  };
  Object.assign(CanvasRenderingContext2D.prototype, {
    moveTo: (...point) => (line = [point]),
    lineTo: (...point) => line.push(point),
    arc: (...circle) => dots.push(circle),
  });
  const { mount } = await import("/snake.js");
  const { draw } = mount(document.body, {
    mode: "play",
    send: (move, args) => sent.push({ move, ...args }),
    onKey: (handler) => (onKey = handler),
  });
  return function tick({ view, keys }) {
    const before = sent.length;
    draw(view, []);
    for (const key of keys) onKey(new KeyboardEvent("keydown", { key }));
    const frames = Array.from({ length: framesPerTick }, () => {
      dots = [];
      paint();
      time += 50 / framesPerTick;
      return { head: line[0], tail: line.at(-1), eyes: dots.slice(-2) };
    });
    return { frames, sent: sent.slice(before) };
  };
}

/**
 * Plays until the step of the last of `snakes` ends. They are what the server sends, by tick, and `keys` what is pressed.
 * Returns the frames of each tick, and the turns that were sent.
 */
async function play(page, { keys = {}, snakes, apples = () => [] }) {
  await page.route("http://snake.test/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("http://snake.test/snake.js", (route) => route.fulfill({ path: MODULE }));
  await page.goto("http://snake.test/");
  const tick = await page.evaluateHandle(mountOnStoppedClock, FRAMES_PER_TICK);
  const moves = [];
  const ticks = [];
  let snake;
  const last = Number(Object.keys(snakes).at(-1));
  for (let now = 0; now < last - (last % PACE) + PACE; now++) {
    snake = snakes[now] ?? snake;
    const ack = moves.filter(({ at }) => at + TRIP <= now).length;
    const state = { now, end: 600, pace: PACE, apples: apples(now), snakes: { a: { ...snake, points: 0 } } };
    const view = { status: "playing", you: "a", seats: {}, ack, state };
    const { frames, sent } = await tick.evaluate((tick, input) => tick(input), {
      view,
      keys: keys[now] ?? [],
    });
    moves.push(...sent.map((move) => ({ ...move, at: now })));
    ticks.push(frames);
  }
  return { ticks, turns: moves.filter(({ move }) => move !== "ping").map(({ move, step }) => [move, step]) };
}

/** A snake of four cells that goes right along row 10, up to a tick. Its head is in column 10 at step 0. */
function straightUntil(end) {
  const at = (step) => ({ head: cell(10 + step, 10), tail: cell(7 + step, 10), heading: RIGHT });
  return Array.from({ length: end }, (_, now) => at(Math.floor(now / PACE)));
}

/** The ways that a part of the snake goes, in order. A jump is a way of its own. */
function course(ticks, part) {
  const points = ticks.flat().map((frame) => frame[part]);
  const ways = points.slice(1).map(([x, y], index) => {
    const [across, down] = [x - points[index][0], y - points[index][1]];
    const far = Math.abs(across) + Math.abs(down);
    if (far > FRAME_STRIDE * 1.6) return `a jump of ${across}, ${down}`;
    if (far < 1e-6) return "still";
    if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
    return down > 0 ? "down" : "up";
  });
  return ways.filter((way, index) => way !== ways[index - 1]);
}

test("a turn is drawn before the server hears of it, and its answer moves nothing", async ({ page }) => {
  const { ticks, turns } = await play(page, {
    keys: { 7: ["ArrowDown"] },
    snakes: {
      ...straightUntil(11),
      11: { head: cell(15, 10), tail: cell(12, 10), heading: RIGHT, turns: [{ step: 6, heading: DOWN }] },
      12: { head: cell(15, 11), bends: [cell(15, 10)], tail: cell(13, 10), heading: DOWN },
      14: { head: cell(15, 12), bends: [cell(15, 10)], tail: cell(14, 10), heading: DOWN },
    },
  });
  const [{ head, eyes }] = ticks[7];
  for (const [, y] of eyes) expect(y, "the eyes turn in the first frame").toBeGreaterThan(head[1]);
  expect(course(ticks.slice(0, 9), "head")).toEqual(["right", "down"]);
  expect(course(ticks, "head")).toEqual(["right", "down"]);
  expect(turns).toEqual([["down", 6]]);
});

test("two quick turns take a step each, and a reversal is ignored", async ({ page }) => {
  const [down, left] = [DOWN, LEFT].map((heading) => ({ step: 6, heading }));
  const { ticks, turns } = await play(page, {
    keys: { 7: ["ArrowLeft", "ArrowDown", "ArrowUp", "ArrowLeft"] },
    snakes: {
      ...straightUntil(11),
      11: { head: cell(15, 10), tail: cell(12, 10), heading: RIGHT, turns: [down, left] },
      12: { head: cell(15, 11), bends: [cell(15, 10)], tail: cell(13, 10), heading: DOWN, turns: [left] },
      14: { head: cell(14, 11), bends: [cell(15, 11), cell(15, 10)], tail: cell(14, 10), heading: LEFT },
    },
  });
  expect(course(ticks.slice(0, 11), "head")).toEqual(["right", "down", "left"]);
  expect(course(ticks, "head")).toEqual(["right", "down", "left"]);
  expect(turns).toEqual([
    ["down", 6],
    ["left", 6],
  ]);
});

test("three turns may wait, and those that are already drawn leave room for more", async ({ page }) => {
  const { turns } = await play(page, {
    keys: { 7: ["ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft"], 10: ["ArrowRight"] },
    snakes: straightUntil(11),
  });
  expect(turns.map(([move]) => move)).toEqual(["down", "right", "down", "right"]);
});

test("a turn made before the first ack is not too late for the server", async ({ page }) => {
  const { ticks, turns } = await play(page, {
    keys: { 1: ["ArrowDown"] },
    snakes: {
      ...straightUntil(5),
      5: { head: cell(12, 10), tail: cell(9, 10), heading: RIGHT, turns: [{ step: 3, heading: DOWN }] },
      6: { head: cell(12, 11), bends: [cell(12, 10)], tail: cell(10, 10), heading: DOWN },
    },
  });
  expect(turns).toEqual([["down", 3]]);
  expect(course(ticks, "head")).toEqual(["right", "down"]);
});

test("the tail waits for an apple before the server has seen it eaten", async ({ page }) => {
  const fed = (x, grow) => ({ head: cell(x, 10), tail: cell(12, 10), heading: RIGHT, grow });
  const { ticks } = await play(page, {
    apples: (now) => (now < 10 ? [cell(15, 10)] : []),
    snakes: { ...straightUntil(10), 10: fed(15, 3), 12: fed(16, 2), 14: fed(17, 1) },
  });
  expect(course(ticks, "tail")).toEqual(["right", "still", "right"]);
});
