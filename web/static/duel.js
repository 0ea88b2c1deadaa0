/** @import { Duel, GameScreen, Room, Seat } from "./types.js" */
/** @import { Subscription } from "./throwdown.js" */
import { copyOf, find, offerFocus, onGameKey, setShown, setText } from "./dom.js";
import { announce, complain, complainOfMove } from "./notices.js";
import { startReveal } from "./reveal.js";
import { go } from "./router.js";
import { SHAPES, showRules } from "./rules.js";
import { capitalized, nameOf, promptOf, sceneOf, sidesOf } from "./scene.js";
import { mount, titleOf } from "./screen.js";
import { icon } from "./shapes.js";

/** @type {Record<string, string>} */
const LETTERS = { rock: "r", paper: "p", scissors: "s", lizard: "l", spock: "k" };

/** The screen of both shape games: against the computer, in a match, or watching. @type {GameScreen} */
export function showDuel(screen, room, first) {
  /** @type {Room<Duel>} */
  let view = first;
  const shapes = SHAPES[view.game];
  const page = mount(screen, "duel", titleOf(view.game));
  const canvas = find(page, "canvas", HTMLCanvasElement);
  const reveal = startReveal(canvas, screen.signal, sceneOf(view));
  const markRule = showRules(find(page, ".rules"), shapes);
  setText(page, "h1", titleOf(view.game));

  offerShapes(find(page, ".picks"), shapes, screen.signal, (move) => {
    if (!view.you || view.status !== "playing" || view.state.pick) return;
    room.request("act", { move, args: { round: view.state.round } }).catch(complainOfMove);
  });
  offerActions(page, room, () => view.status === "over");

  return (/** @type {Room<Duel>} */ next) => {
    const ended = next.status === "over" && view.status !== "over";
    view = next;
    const scene = sceneOf(view);
    const verdict = `${scene.caption}: ${scene.headline} ${scene.detail}`;
    if (reveal(scene) && scene.tone !== "idle") announce(verdict);
    canvas.ariaLabel = verdict;
    markRule(view.state.last?.reason);
    renderScoreboard(page, view);
    renderControls(page, view);
    if (ended) offerFocus(find(page, ".rematch"));
  };
}

/**
 * A double click or a held key is one pick: by its second half, the next round may have begun.
 * @param {HTMLElement} group @param {string[]} shapes @param {AbortSignal} signal @param {(shape: string) => void} pick
 */
function offerShapes(group, shapes, signal, pick) {
  for (const shape of shapes) {
    const button = group.appendChild(copyOf("pick"));
    button.dataset.shape = shape;
    button.setAttribute("aria-keyshortcuts", LETTERS[shape]);
    button.prepend(icon(shape));
    setText(button, "span", capitalized(shape));
    setText(button, "kbd", LETTERS[shape]);
    button.onclick = ({ detail }) => detail !== 2 && pick(shape);
    button.onkeydown = (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    };
  }
  onGameKey(signal, ({ key, repeat }) => {
    const shape = shapes.find((shape, i) => key.toLowerCase() === LETTERS[shape] || key === `${i + 1}`);
    if (shape && !repeat) pick(shape);
  });
}

/** @param {HTMLElement} page @param {Subscription} room @param {() => boolean} isOver */
function offerActions(page, room, isOver) {
  const dialog = find(page, "dialog", HTMLDialogElement);
  const leave = () => room.request("leave").then(() => go(""), complain);
  find(page, ".to-rules").onclick = () => find(page, ".rules").scrollIntoView();
  find(page, ".restart").onclick = () => room.request("restart").catch(complain);
  find(page, ".rematch").onclick = () => room.request("start").catch(complain);
  find(page, ".leave").onclick = () => (isOver() ? leave() : dialog.showModal());
  find(dialog, ".stay").onclick = () => dialog.close();
  find(dialog, ".forfeit").onclick = () => {
    dialog.close();
    leave();
  };
}

/** @param {HTMLElement} page @param {Room<Duel>} view */
function renderScoreboard(page, view) {
  const { scores, ties, picked, first_to } = view.state;
  sidesOf(view).forEach((seat, i) => {
    const side = find(page, i === 0 ? ".near" : ".far");
    const note = view.status === "over" ? "" : noteOn(view.seats[seat], picked[seat]);
    setText(side, "bdi", nameOf(view, seat));
    setText(side, ".score", scores[seat]);
    setText(side, ".note", note || (seat === view.you ? "You" : ""));
    side.classList.toggle("flagged", note !== "");
  });
  setText(page, ".ties .score", ties);
  const mode = first_to ? `First to ${first_to}` : "Against the computer";
  setText(page, ".mode", view.watchers > 0 ? `${mode} · ${view.watchers} watching` : mode);
}

/** @param {Seat | undefined} seat @param {boolean} picked */
function noteOn(seat, picked) {
  if (seat?.forfeit_in) return `Away: forfeits in ${seat.forfeit_in} s`;
  if (seat?.away) return "Away";
  return picked ? "Picked" : "";
}

/** @param {HTMLElement} page @param {Room<Duel>} view */
function renderControls(page, view) {
  const { you, status, seats, state } = view;
  const seated = you && !seats[you].left;
  const over = status === "over";
  const anyLeft = Object.values(seats).some(({ left }) => left);
  setText(page, ".prompt", promptOf(view));
  setShown(page, ".picks", seated && !over);
  setShown(page, ".restart", seated && !state.first_to);
  setShown(page, ".leave", seated && state.first_to);
  setShown(page, ".rematch", seated && over && !anyLeft && !seats[you].rematch);
  for (const button of find(page, ".picks").querySelectorAll("button")) {
    button.ariaDisabled = `${Boolean(state.pick)}`; // unlike disabled, this keeps the focus
    button.classList.toggle("chosen", button.dataset.shape === state.pick);
  }
}
