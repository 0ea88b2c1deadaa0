/** @import { GameScreen, Me, Room, Tetris } from "./types.js" */
import { paintBoard } from "./board.js";
import { surface } from "./canvas.js";
import { find, offerFocus, onGameKey, setShown, setText } from "./dom.js";
import { announce, complain, complainOfMove } from "./notices.js";
import { sharedURL } from "./router.js";
import { follow, mount } from "./screen.js";

/** @type {Record<string, string>} */
const MOVES = { ArrowLeft: "left", ArrowRight: "right", ArrowDown: "down" };

/** @type {GameScreen} */
export function showTetris(screen, room, first) {
  /** @type {Room<Tetris>} */
  let view = first;
  const page = mount(screen, "tetris", view.you ? "Tetris" : `${view.seats.a.name} plays Tetris`);
  const canvas = find(page, "canvas", HTMLCanvasElement);
  const repaint = surface(canvas, screen.signal, (pen) => paintBoard(pen, view.state));
  const start = find(page, ".start");

  /** Names the piece, so that a late move cannot reach the next one. @param {string | undefined} move */
  function play(move) {
    if (!move || view.status !== "playing") return;
    room.request("act", { move, args: { n: view.state.piece?.n } }).catch(complainOfMove);
  }

  start.onclick = () => room.request("start").catch(complain);
  for (const button of find(page, ".pad").querySelectorAll("button"))
    button.onclick = () => play(button.value);
  onGameKey(screen.signal, (event) => {
    if (!view.you || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    play(MOVES[event.key]);
  });
  follow(screen, "me", (me) => offerLink(page, me));

  return (/** @type {Room<Tetris>} */ next) => {
    const previous = view;
    view = next;
    if (view.state !== previous.state) repaint();
    render(page, view);
    if (view.status !== previous.status) announce(describe(view));
    if (!start.hidden && (view === first || view.status !== previous.status)) offerFocus(start);
  };
}

/** @param {HTMLElement} page @param {Me} me */
function offerLink(page, me) {
  const id = Object.keys(me.rooms).find((id) => me.rooms[id].game === "tetris");
  const field = find(page, ".share input", HTMLInputElement);
  field.value = id ? sharedURL(`watch/${id}`) : "";
  field.onfocus = () => field.select();
}

/** @param {HTMLElement} page @param {Room<Tetris>} view */
function render(page, view) {
  const { you, status, seats, watchers } = view;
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
}

/** @param {Room<Tetris>} view */
function describe({ you, status }) {
  return {
    ready: "Waiting for the start",
    playing: you ? "Game on" : "Live",
    paused: "The player is away",
    over: you ? "Game over" : "Game over. Stay for the next",
  }[status];
}
