/** @import { GameScreen, Me, Room, Tetris } from "./types.js" */
import { paintBoard } from "./board.js";
import { reducedMotion, surface } from "./canvas.js";
import { clearedRows } from "./clearing.js";
import { startControls } from "./controls.js";
import { find, offerFocus, setShown, setText } from "./dom.js";
import { isLocalOnly, shareURL } from "./links.js";
import { announce, complain, complainOfMove } from "./notices.js";
import { predictor } from "./predict.js";
import { setLink } from "./router.js";
import { follow, mount } from "./screen.js";

const CLEARING_MS = 320;

/** @type {GameScreen} */
export function showTetris(screen, room, first) {
  /** @type {Room<Tetris>} */
  let view = first;
  const page = mount(screen, "tetris", view.you ? "Tetris" : `${view.seats.a.name} plays Tetris`);
  const moves = predictor(room.request, () => view.state);
  const board = liveBoard(find(page, "canvas", HTMLCanvasElement), screen.signal, moves.state);
  const letGo = view.you ? startControls(find(page, ".pad"), screen.signal, play) : undefined;
  const start = find(page, ".start");

  /** @param {string} move */
  function play(move) {
    const answer = view.status === "playing" && moves.play(move);
    if (!answer) return;
    board.repaint();
    answer.catch(complainOfMove).then(board.repaint);
  }

  start.onclick = () => room.request("start").catch(complain);
  follow(screen, "me", (me) => offerLink(page, me));

  return (/** @type {Room<Tetris>} */ next) => {
    const previous = view;
    view = next;
    const newStatus = view.status !== previous.status;
    // A hold belongs to the piece that it began on.
    if (newStatus || view.state.piece?.n !== previous.state.piece?.n) letGo?.();
    if (view.state !== previous.state) board.repaint();
    board.clear(clearedRows(previous.state, view.state));
    render(page, view);
    if (newStatus) announce(describe(view));
    if (!start.hidden && (view === first || newStatus)) offerFocus(start);
  };
}

/** @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @param {() => Tetris} current */
function liveBoard(canvas, signal, current) {
  let cleared = { rows: /** @type {number[]} */ ([]), at: -Infinity };
  const repaint = surface(canvas, signal, (pen) => {
    const state = current();
    const progress = (performance.now() - cleared.at) / CLEARING_MS;
    paintBoard(pen, state, progress < 1 ? { rows: cleared.rows, progress } : undefined);
    canvas.setAttribute("aria-label", describeBoard(state));
    if (progress < 1) repaint();
  });

  /** @param {number[]} rows */
  function clear(rows) {
    if (rows.length > 0 && !reducedMotion.matches) cleared = { rows, at: performance.now() };
  }
  return { repaint, clear };
}

/** @param {Tetris} state */
function describeBoard({ piece }) {
  if (!piece) return "Tetris board, empty";
  const height = piece.y < 0 ? "above the grid" : `row ${piece.y + 1}`;
  return `Tetris board: ${piece.kind} piece at column ${piece.x + 1}, ${height}`;
}

/** @param {HTMLElement} page @param {Me} me */
function offerLink(page, me) {
  const id = Object.keys(me.rooms).find((id) => me.rooms[id].game === "tetris");
  const field = find(page, ".share input", HTMLInputElement);
  field.value = id ? shareURL(`watch/${id}`) : "";
  setShown(page, ".only-here", id && isLocalOnly(field.value));
  field.onfocus = () => field.select();
}

/** @param {HTMLElement} page @param {Room<Tetris>} view */
function render(page, view) {
  const { you, status, seats, watchers, record } = view;
  const canStart = you && (status === "ready" || status === "over");
  page.dataset.status = status;
  setText(page, ".role", you ? "Playing as" : "You are watching");
  setText(page, ".player", seats.a.name);
  setText(page, ".watchers", `${watchers} watching`);
  setText(page, ".start", status === "over" ? "New Game" : "Start game");
  setText(page, ".state", describe(view));
  setText(page, ".stamp", { over: "Game over", paused: "Paused", ready: "", playing: "" }[status]);
  setShown(page, ".start", canStart);
  setShown(page, ".state", !canStart);
  setShown(page, ".controls", you);
  setShown(page, ".share", you);
  setShown(page, ".your-turn", !you);
  setShown(page, ".to-replay", record);
  if (record) setLink(find(page, ".to-replay", HTMLAnchorElement), `replay/${record}`);
}

/** @param {Room<Tetris>} view */
function describe({ you, status }) {
  return {
    ready: "Waiting for the start",
    playing: you ? "Game on" : "Live",
    paused: you ? "Waiting for the server" : "The player is away",
    over: you ? "Game over" : "Game over. Stay for the next",
  }[status];
}
