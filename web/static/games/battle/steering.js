/** @import { Table } from "../types.js" */
/** @import { Battle } from "./types.js" */
import { find, setText } from "../../ui/dom.js";
import { startControls } from "../tetris/controls.js";
import { predictor } from "../tetris/predict.js";
import { heightsOf, threatTo } from "./words.js";

/**
 * Plays the viewer's own board with Tetris's controls and prediction, and tells a screen reader where the piece is.
 * @param {HTMLElement} root @param {Table} game @param {Battle} first @param {string} seat @param {() => void} repaint
 */
export function startSteering(root, game, first, seat, repaint) {
  let view = first;
  const board = () => view.state.boards[seat];
  const moves = predictor(
    (move, args) => game.act(move, args, { quiet: true }),
    board,
    () => view.status === "playing" && !board().out,
  );
  const releaseAll = startControls(find(root, ".pad"), game.signal, play);
  const say = (/** @type {string} */ text) => setText(root, ".commentary", text);

  /** @param {string} move */
  function play(move) {
    const answer = moves.play(move);
    if (!answer) return;
    repaint();
    answer.then(repaint);
    if (move !== "down") say(`Column ${(moves.state().piece?.x ?? 0) + 1}`);
  }

  /** @param {Battle} next */
  function show(next) {
    const [before, was] = [board(), view];
    view = next;
    const { piece, place, floor_at } = board();
    const newPiece = next === first || piece.n !== before.piece.n;
    const stopped = was.status === "playing" && view.status !== "playing";
    // A hold belongs to the piece that it began on, even if it began in the countdown.
    if (newPiece || stopped) releaseAll();
    if (place) return;
    const warned = threatTo(board(), view.state.ticks).count > threatTo(before, was.state.ticks).count;
    if (newPiece) say(`${piece.kind}. Heights ${heightsOf(board()).join(" ")}`);
    if (warned && board().incoming === before.incoming && floor_at)
      game.announce(`The floor rises in ${floor_at - view.state.ticks}.`);
  }

  return { predicted: moves.state, show };
}
