/** @import { Attack, Battle, Board } from "./types.js" */
/** @import { Tetris } from "../tetris/types.js" */
import { reducedMotion } from "../../ui/canvas.js";
import { copyOf, find, setText } from "../../ui/dom.js";
import { ordinal, seatName } from "../../ui/names.js";
import { spoken } from "../../ui/sentence.js";
import { completedRows } from "../tetris/clearing.js";
import { describePiece, liveBoard } from "../tetris/live.js";
import { describeStanding, describeThreat, heightsOf, threatTo } from "./words.js";

const JOLT = { translate: ["0 3%", "0 -1.5%", "0 0"] };

/** @param {Board} board */
const greyRows = ({ rows }) => Object.values(rows).filter((line) => line.includes("#")).length;

/**
 * One seat's board, with its name, the rows on their way to it and its place.
 * @param {string} seat @param {Battle} first @param {AbortSignal} signal @param {() => Tetris} [predicted]
 */
export function startWell(seat, first, signal, predicted) {
  let view = first;
  const element = copyOf("battle-well");
  const frame = find(element, ".frame");
  const confirmed = () => view.state.boards[seat];
  const steered = () => predicted && !confirmed().place;
  const canvas = liveBoard(
    find(element, "canvas", HTMLCanvasElement),
    signal,
    predicted ?? confirmed,
    describe,
  );
  element.dataset.seat = seat;

  /** @param {Tetris} shown */
  function describe(shown) {
    if (!steered() || !shown.piece) return spoken(describeStanding(view, seat));
    return `${describePiece(shown.piece)}. Column heights: ${heightsOf(shown).join(" ")}`;
  }

  /** @param {Battle} next @param {Attack} [attack] The one that this seat has just made. */
  function show(next, attack) {
    const [before, ticked] = [confirmed(), next.state.ticks !== view.state.ticks];
    const same = next !== first && !ticked && next.state.boards[seat] === before && next.seats === view.seats;
    view = next;
    if (same) return;
    const board = confirmed();
    const threat = threatTo(board, view.state.ticks);
    if (attack) canvas.clear(goneRows(before, attack));
    if (greyRows(board) > greyRows(before) && !reducedMotion.matches) frame.animate(JOLT, 260);
    canvas.repaint();
    element.style.setProperty("--threat", `${threat.count}`);
    element.classList.toggle("threatened", threat.count > 0);
    element.classList.toggle("out", Boolean(board.out));
    element.classList.toggle("first", board.place === 1);
    element.classList.toggle("yours", Boolean(predicted));
    setText(element, ".place", board.place ? ordinal(board.place) : view.seats[seat].away ? "Away" : "");
    const name = predicted ? "You" : spoken(seatName(view, seat));
    setText(element, ".caption", steered() ? describeThreat(threat) : name);
  }

  return { element, frame, show, repaint: canvas.repaint };
}

/** Returns the rows that an attack took from its own board: those it cleared, and the lowest others. @param {Board} before @param {Attack} attack */
function goneRows(before, { sunk = 0 }) {
  const cleared = completedRows(before);
  const others = Object.keys(before.rows)
    .map(Number)
    .filter((row) => !cleared.includes(row));
  return cleared.length > 0 ? [...cleared, ...others.slice(others.length - sunk)] : [];
}
