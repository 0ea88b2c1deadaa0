/** @import { Duel, GameScreen, Room } from "./types.js" */
/** @import { Subscription } from "./throwdown.js" */
import { watchAbsence } from "./absence.js";
import { startArena } from "./arena.js";
import { startAudit } from "./audit.js";
import { find, offerFocus, setShown, setText } from "./dom.js";
import { complain, complainOfMove } from "./notices.js";
import { offerShapes } from "./picks.js";
import { go, setLink } from "./router.js";
import { SHAPES, showRules } from "./rules.js";
import { promptOf, sidesOf } from "./scene.js";
import { mount, titleOf } from "./screen.js";
import { collectRounds, renderStrip } from "./strip.js";

/** The screen of both shape games: against the computer, in a match, or watching. @type {GameScreen} */
export function showDuel(screen, room, first) {
  /** @type {Room<Duel>} */
  let view = first;
  const shapes = SHAPES[view.game];
  const page = mount(screen, "duel", titleOf(view.game));
  const showArena = startArena(find(page, ".arena"), screen.signal, view);
  const showAbsence = watchAbsence(find(page, ".absence"));
  const markRule = showRules(find(page, ".rules"), shapes);
  const audit = startAudit(find(page, ".audit"));
  const roundsUpTo = collectRounds(view);
  setText(page, "h1", titleOf(view.game));

  offerShapes(page, shapes, screen.signal, (move) => {
    if (!view.you || view.status !== "playing" || view.state.pick) return;
    audit.hold(room.request("act", { move, args: { round: view.state.round } }).catch(complainOfMove));
  });
  offerActions(page, room, () => view.status === "over");

  return (/** @type {Room<Duel>} */ next) => {
    const turned = next.status !== view.status;
    view = next;
    showAbsence(view);
    showArena(view);
    markRule(view.state.last?.reason);
    audit.show(view.state);
    renderStrip(find(page, ".strip"), view, roundsUpTo(view));
    renderControls(page, view);
    if (turned) offerFocus(find(page, view.status === "over" ? ".rematch" : ".picks"));
  };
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
function renderControls(page, view) {
  const { you, status, seats, state } = view;
  const seated = you && !seats[you].left;
  const over = status === "over";
  const anyLeft = Object.values(seats).some(({ left }) => left);
  const mode = state.first_to ? `First to ${state.first_to}` : "Against the computer";
  const offered = seated && over && !anyLeft && !seats[you].rematch && seats[sidesOf(view)[1]]?.rematch;
  setText(page, ".mode", view.watchers > 0 ? `${mode} · ${view.watchers} watching` : mode);
  setText(page, ".prompt", promptOf(view));
  find(page, ".prompt").classList.toggle("offered", Boolean(offered));
  setShown(page, ".to-replay", view.record);
  if (view.record) setLink(find(page, ".to-replay", HTMLAnchorElement), `replay/${view.record}`);
  setShown(page, ".picks", seated && !over);
  setShown(page, ".restart", seated && !state.first_to);
  setShown(page, ".leave", seated && state.first_to);
  setShown(page, ".rematch", seated && over && !anyLeft && !seats[you].rematch);
  for (const button of find(page, ".picks").querySelectorAll("button")) {
    button.ariaDisabled = `${Boolean(state.pick)}`; // unlike disabled, this keeps the focus
    button.classList.toggle("chosen", button.dataset.shape === state.pick);
  }
}
