import { button, expect } from "./fixtures.js";
import { onReceived } from "./frames.js";

// An account of the game from the frames alone, to hold the canvas against.

const PIECES = {
  O: "OO/OO",
  I: "I/I/I/I",
  S: ".SS/SS.",
  Z: "ZZ./.ZZ",
  L: "L./L./LL",
  J: ".J/.J/JJ",
  T: "TTT/.T.",
};

/** Follows the Tetris state that a page is sent. Pass `before` to visit. */
export function wiretap() {
  const tap = { state: { rows: {} }, sent: [] };
  const receive = (text) => {
    const { type, data } = JSON.parse(text);
    tap.status = data?.status ?? tap.status;
    tap.record = data?.record ?? tap.record;
    if (!data?.state) return;
    if (type === "state") tap.state = data.state;
    const { rows, piece } = data.state;
    tap.state = {
      rows: { ...tap.state.rows, ...rows },
      piece: piece ? { ...tap.state.piece, ...piece } : tap.state.piece,
    };
  };
  tap.before = (page) =>
    page.on("websocket", (socket) => {
      onReceived(socket, receive);
      socket.on("framesent", ({ payload }) => tap.sent.push(JSON.parse(payload)));
    });
  return tap;
}

export function cellsOf({ kind, x, y }) {
  return PIECES[kind]
    .split("/")
    .flatMap((line, dy) => [...line].flatMap((cell, dx) => (cell === "." ? [] : [[x + dx, y + dy]])));
}

/** Returns the 4 open rows and the 20 of the grid as they should look. */
export function expectedBoard({ rows, piece }) {
  const board = [...Array(4).fill(".........."), ...Object.values(rows)].map((line) => [...line]);
  for (const [x, y] of piece ? cellsOf(piece) : []) board[y + 4][x] = piece.kind;
  return board.map((line) => line.join(""));
}

/** Reads the same 24 rows off the canvas, by the colour at each cell's centre. */
export function drawnBoard(page) {
  return page.locator(".well canvas").evaluate((canvas) => {
    const style = getComputedStyle(canvas);
    const kinds = new Map(
      [..."OISZLJT"].map((kind) => [style.getPropertyValue(`--piece-${kind.toLowerCase()}`), kind]),
    );
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const cell = canvas.height / 24.25;
    const kindAt = (x, y) => {
      const at = 4 * (Math.round((y + 0.5) * cell) * canvas.width + Math.round((x + 0.75) * cell));
      const hex = [...data.slice(at, at + 3)].map((byte) => byte.toString(16).padStart(2, "0"));
      return kinds.get(`#${hex.join("")}`) ?? ".";
    };
    return Array.from({ length: 24 }, (_, y) => Array.from({ length: 10 }, (_, x) => kindAt(x, y)).join(""));
  });
}

/** Chooses where the piece lies lowest and covers the fewest gaps. */
export function bestLanding({ rows, piece }) {
  const free = ([x, y]) => x < 10 && y < 20 && (y < 0 || rows[y][x] === ".");
  const landings = [];
  for (let x = 0; cellsOf({ ...piece, x, y: -4 }).every(free); x++) {
    let y = -4;
    while (cellsOf({ ...piece, x, y: y + 1 }).every(free)) y++;
    const cells = cellsOf({ ...piece, x, y });
    const gaps = cells.filter(
      ([cx, cy]) => free([cx, cy + 1]) && !cells.some(([ox, oy]) => ox === cx && oy === cy + 1),
    );
    landings.push({ x, y, worth: y - 1.5 * gaps.length });
  }
  return landings.sort((a, b) => b.worth - a.worth)[0];
}

export const placed = ({ rows }) => Object.values(rows).join("").replaceAll(".", "").length;

export async function start(page) {
  await button(page, "Start game").click();
  await expect(page.locator(".state")).toHaveText("Game on");
}

/** Sends the presses together, so that a busy machine cannot spread them over many ticks. */
export function press(page, key, times) {
  const strokes = Array.from({ length: times }, () => [page.keyboard.down(key), page.keyboard.up(key)]);
  return Promise.all(strokes.flat());
}

export function expectDrawn(page, tap) {
  return expect(async () => expect(await drawnBoard(page)).toEqual(expectedBoard(tap.state))).toPass({
    timeout: 10_000,
  });
}

/**
 * Notes every paint of the board in `window.paints`: its frame, the x and y of the piece's last cell, and
 * whether a cleared row flashes. `window.presses` has the frame before each key or finger came down.
 */
export function recordPaints(page) {
  return page.locator(".well canvas").evaluate((canvas) => {
    Object.assign(window, { paints: [], presses: [] });
    let frame = 0;
    const count = () => requestAnimationFrame(() => count(frame++));
    count();
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => presses.push(frame), true);
    }
    const ctx = canvas.getContext("2d");
    const cream = getComputedStyle(canvas).getPropertyValue("--cream");
    const cell = canvas.height / 24.25;
    const before = (method, note) => {
      const original = ctx[method];
      ctx[method] = (...args) => {
        note(...args);
        original.apply(ctx, args);
      };
    };
    before("clearRect", () => {
      paints.push({ frame });
    });
    before("fillRect", () => {
      paints.at(-1).flash ||= ctx.fillStyle === cream;
    });
    // The piece is painted last, so the last box lies in its last cell.
    before("roundRect", (left, top) => {
      Object.assign(paints.at(-1), { x: Math.floor(left / cell - 0.25), y: Math.floor(top / cell) - 4 });
    });
  });
}

export const paints = (page) => page.evaluate(() => window.paints);

/** Stops the page's timers, so that `page.clock.runFor` decides how long a key is held. */
export async function stopClock(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(30_000);
}
