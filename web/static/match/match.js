/** @import { Parts } from "../games/types.js" */
/** @import { HostedGame, Room } from "../types.js" */

import { hostedGame, titleOf } from "../games/registry.js";
import { startStage } from "../games/stage.js";
import { interruptInput } from "../shell/input.js";
import { announce, showError } from "../shell/notices.js";
import { mount } from "../shell/screen.js";
import { find, offerFocus, setShown, setText } from "../ui/dom.js";
import { setSentence, spoken } from "../ui/sentence.js";
import { startDuties } from "./duties.js";
import { watchMembership } from "./membership.js";
import { startMoves } from "./moves.js";
import { showInvite } from "./pass-on.js";
import { startRoster } from "./roster.js";
import { isHost, isRunning, isSolo, ownSeat } from "./seats.js";
import { verdictOf } from "./verdict.js";
import { curtainOf, headcount, promptOf, shortfall } from "./words.js";

const HURRY_S = 5;
/** Here the ranks and their buttons take the field's place when a game ends. */
const narrow = matchMedia("(max-width: 860px)");

/** The screen around a drawing module: for a host's room, a match or a solo game, played or watched. @type {Parts["play"]} */
export function play(screen, room, first) {
  const game = hostedGame(first.game) ?? { title: first.game };
  const page = mount(screen, "match", titleOf(first.game));
  const { settle, ...moves } = startMoves(room, screen.signal);
  const draw = startStage(screen, find(page, ".field"), first.game, moves);
  const duties = startDuties(page, room, screen.signal, first);
  const showRoster = startRoster(page, room, first);
  const showMembership = watchMembership(screen, find(page, ".unseated"));
  /** @type {Room<unknown> | undefined} */
  let previous;
  let shown = "";
  setText(page, "h1", titleOf(first.game));
  find(page, ".start").onclick = () => room.request("start").catch(showError);
  find(page, ".add-bot").onclick = () => room.request("add_bot").catch(showError);

  return (view, events) => {
    // Most views of a fast game change only its state.
    const around = JSON.stringify({ ...view, state: undefined, ack: undefined });
    if (around !== shown) {
      render(page, view, game);
      duties.show(view);
      showRoster(view);
      guide(page, previous, view);
      [previous, shown] = [view, around];
    }
    showMembership(view);
    const own = ownSeat(view);
    draw(own && !own.waiting ? "play" : "watch", settle(view), events);
  };
}

/** @param {HTMLElement} page @param {Room<unknown>} view @param {HostedGame} game */
function render(page, view, game) {
  const { status, host, invite, watchers, deadline_in } = view;
  const solo = isSolo(view);
  const curtain = curtainOf(view);
  page.dataset.phase = isRunning(view) ? "running" : status;
  page.classList.toggle("fills-screen", isRunning(view));
  setSentence(find(page, ".prompt"), promptOf(view, game));
  setSentence(find(page, ".outcome"), verdictOf(view));
  setShown(page, ".outcome", status === "over");
  setShown(page, ".deadline", deadline_in);
  setText(page, ".deadline b", `${deadline_in ?? 0} s`);
  find(page, ".deadline").classList.toggle("hurry", (deadline_in ?? 0) <= HURRY_S);
  setShown(page, ".curtain", curtain.big);
  setText(page, ".curtain b", curtain.big);
  setText(page, ".curtain p", curtain.small);

  setText(page, ".seated", host ? `${headcount(view)} of ${game.seats}` : "");
  setText(page, ".onlookers", watchers > 0 ? `${watchers} watching` : "");
  setShown(page, ".start", !isRunning(view) && (solo ? view.you : isHost(view)));
  setText(page, ".start", status === "over" ? "Play again" : "Start game");
  find(page, ".start").ariaDisabled = `${shortfall(view, game) > 0}`; // unlike disabled, this keeps the focus
  setShown(page, ".add-bot", isHost(view) && game.bots);
  find(page, ".add-bot").ariaDisabled = `${headcount(view) >= (game.seats ?? 0)}`;
  setShown(page, ".door", invite);
  if (invite) showInvite(find(page, ".door div"), `join/${invite}`);
}

/**
 * Moves the focus to what comes next, and tells a screen reader what the eye would notice.
 * @param {HTMLElement} page @param {Room<unknown> | undefined} before @param {Room<unknown>} view
 */
function guide(page, before, view) {
  const { status, resumes_in, deadline_in } = view;
  if (isRunning(view) && !(before && isRunning(before))) {
    scrollTo(0, 0);
    // A button that kept the focus would take the game's Space and Enter.
    if (document.activeElement?.matches("main button")) find(page, ".field").focus({ preventScroll: true });
    else offerFocus(find(page, ".field"));
  }
  if (status === "ready" && !before) offerFocus(find(page, ".start"));
  if (status === "over" && before?.status !== "over") {
    scrollTo(0, 0);
    if (before && narrow.matches) interruptInput();
    // Not a button, which a last press of Space would take for the start of the next game.
    if (!document.activeElement?.matches("input, dialog *"))
      find(page, ".outcome").focus({ preventScroll: true });
  }
  if (!before) return;
  const { big, small } = curtainOf(view);
  if (status === "over" && before.status !== "over") announce(spoken(verdictOf(view)));
  else if (big && big !== curtainOf(before).big) announce(resumes_in ? `${big}. ${small}` : big);
  else if (status === "playing" && before.status !== "playing") announce("The game is on.");
  else if (deadline_in === HURRY_S && before.deadline_in !== HURRY_S) announce(`${HURRY_S} seconds left.`);
}
