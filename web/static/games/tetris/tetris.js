/** @import { Me, Room } from "../../types.js" */
/** @import { Parts } from "../types.js" */
/** @import { Tetris } from "./types.js" */

import { isLocalOnly, offerLink } from "../../shell/links.js";
import { announce, showError, showMoveError } from "../../shell/notices.js";
import { setLink } from "../../shell/router.js";
import { follow, mount } from "../../shell/screen.js";
import { find, offerFocus, setShown, setText } from "../../ui/dom.js";
import { isolate } from "../../ui/names.js";
import { clearedRows } from "./clearing.js";
import { startControls } from "./controls.js";
import { describePiece, liveBoard } from "./live.js";
import { predictor } from "./predict.js";

/** @type {Parts["play"]} */
export function play(screen, room, first) {
  /** @type {Room<Tetris>} */
  let view = first;
  const page = mount(screen, "tetris", view.you ? "Tetris" : `${isolate(view.seats.a.name)} plays Tetris`);
  const moves = predictor(
    (move, args) => room.request("act", { move, args }),
    () => view.state,
    () => view.status === "playing",
  );
  const board = liveBoard(find(page, "canvas", HTMLCanvasElement), screen.signal, moves.state, describeBoard);
  const releaseAll = view.you ? startControls(find(page, ".pad"), screen.signal, playMove) : undefined;
  const start = find(page, ".start");

  /** @param {string} move */
  function playMove(move) {
    const answer = moves.play(move);
    if (!answer) return;
    board.repaint();
    answer.catch(showMoveError).then(board.repaint);
  }

  start.onclick = () => room.request("start").catch(showError);
  follow(screen, "me", (me) => inviteSpectators(page, me));

  return (/** @type {Room<Tetris>} */ next) => {
    const previous = view;
    view = next;
    const newStatus = view.status !== previous.status;
    // A hold belongs to the piece that it began on.
    if (newStatus || view.state.piece?.n !== previous.state.piece?.n) releaseAll?.();
    if (newStatus || view.state !== previous.state) board.repaint();
    board.clear(clearedRows(previous.state, view.state));
    render(page, view);
    if (newStatus) announce(describe(view));
    if (!start.hidden && (view === first || newStatus)) offerFocus(start);
  };
}

/** @param {Tetris} state */
function describeBoard({ piece }) {
  return piece ? `Tetris board: ${describePiece(piece)}` : "Tetris board, empty";
}

/** @param {HTMLElement} page @param {Me} me */
function inviteSpectators(page, me) {
  const id = Object.keys(me.rooms).find((id) => me.rooms[id].game === "tetris");
  const field = find(page, ".share input", HTMLInputElement);
  if (id) offerLink(field, `watch/${id}`);
  else field.value = "";
  setShown(page, ".only-here", id && isLocalOnly(field.value));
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
