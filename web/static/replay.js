/** @import { Film } from "./film.js" */
/** @import { Room, Round, Screen } from "./types.js" */
import "./watch-style.js";
import { startArena } from "./arena.js";
import { paintBoard } from "./board.js";
import { reducedMotion, surface } from "./canvas.js";
import { copyOf, find, setShown, setText } from "./dom.js";
import { indexFilm } from "./film.js";
import { announce } from "./notices.js";
import { nameOf } from "./scene.js";
import { mount, titleOf } from "./screen.js";
import { renderStrip } from "./strip.js";
import { startTransport } from "./transport.js";

/** @typedef {(stage: HTMLElement, signal: AbortSignal, first: Room<any>, rounds: Round[]) => (view: Room<any>) => void} Stage */

/** @type {Record<string, Stage>} */
const STAGES = { tetris: stageTetris, rpsls: stageMatch, rps: stageMatch };
const UNKNOWN = "There is no such replay. It may have expired, or the link is incomplete.";
const UNAVAILABLE = "This replay cannot be loaded at the moment.";

/** Plays a finished game from the frames that the server's engine makes of it. @param {Screen} screen @param {string} [id] */
export async function showReplay(screen, id) {
  const notice = mount(screen, "replay-notice", "Replay");
  const film = id ? await fetchFilm(id, screen.signal).catch(() => UNAVAILABLE) : UNKNOWN;
  if (screen.signal.aborted) return;
  if (typeof film !== "string" && STAGES[film.view.game]) return playFilm(screen, film);
  const reason = typeof film === "string" ? film : `This page cannot draw the game “${film.view.game}”.`;
  setText(notice, ".reason", reason);
  setShown(notice, ".retry", film === UNAVAILABLE);
  find(notice, ".retry").onclick = () => showReplay(screen, id);
}

/** Returns the film, or why there is none. @param {string} id @param {AbortSignal} signal @returns {Promise<Film | string>} */
async function fetchFilm(id, signal) {
  const response = await fetch(`api/records/${encodeURIComponent(id)}/frames`, { signal });
  if (response.ok) return response.json();
  return response.status === 404 ? UNKNOWN : UNAVAILABLE;
}

/** @param {Screen} screen @param {Film} film */
function playFilm(screen, film) {
  const { game, seats } = film.view;
  const players = Object.keys(seats).map((seat) => nameOf(film.view, seat));
  const page = mount(screen, "replay", `Replay: ${players.join(" vs ")}`);
  page.dataset.game = game;
  setText(page, ".game-title", titleOf(game));
  setText(page, ".cast", players.map((name) => `\u2068${name}\u2069`).join(" vs "));
  setShown(page, ".truncated", film.truncated);

  /** @type {Round[]} */
  const rounds = [];
  const viewAt = indexFilm(film, ({ state: { last } }) => {
    if (last) rounds[last.round - 1] = last;
  });
  const draw = STAGES[game](find(page, ".stage"), screen.signal, film.view, rounds);
  let shown = "";
  const length = film.frames.at(-1)?.ms ?? 0;
  const play = startTransport(find(page, ".transport"), screen.signal, length, (ms) => {
    const view = viewAt(ms);
    if (shown !== JSON.stringify(view)) draw(view);
    shown = JSON.stringify(view);
  });
  if (!reducedMotion.matches) play();
}

/** @type {Stage} */
function stageTetris(stage, signal, first) {
  let view = first;
  const board = stage.appendChild(copyOf("replay-board"));
  const repaint = surface(find(board, "canvas", HTMLCanvasElement), signal, (pen) =>
    paintBoard(pen, view.state),
  );
  return (next) => {
    view = next;
    repaint();
    setShown(board, ".ended", view.status === "over");
    if (view.status === "over") announce("Game over");
  };
}

/** @type {Stage} */
function stageMatch(stage, signal, first, rounds) {
  const duel = copyOf("duel");
  const [arena, strip] = [find(duel, ".arena"), find(duel, ".strip")];
  stage.append(arena, strip);
  const draw = startArena(arena, signal, first);
  return (view) => {
    draw(view);
    renderStrip(strip, view, rounds.slice(0, view.state.last?.round ?? 0));
  };
}
