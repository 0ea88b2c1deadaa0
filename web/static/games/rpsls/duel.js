/** @import { Pending } from "./sender.js" */
/** @import { Room } from "../../types.js" */
/** @import { Parts } from "../types.js" */
/** @import { Duel } from "./types.js" */

import { announce, toast } from "../../shell/notices.js";
import { mount } from "../../shell/screen.js";
import { confirmWith, find, offerFocus, setShown, setText } from "../../ui/dom.js";
import { setSentence } from "../../ui/sentence.js";
import { titleOf } from "../registry.js";
import { startArena } from "./arena.js";
import { startAudit } from "./audit.js";
import { offerShapes } from "./picks.js";
import { showRules } from "./rules.js";
import { promptOf } from "./scene.js";
import { startSender } from "./sender.js";
import { SHAPES } from "./shapes.js";
import { collectRounds, renderStrip } from "./strip.js";

/** The screen of both shape games: against the computer, in a match, or watching. @type {Parts["play"]} */
export function play(screen, room, first, startDuties) {
  /** @type {Room<Duel>} */
  let view = first;
  const shapes = SHAPES[view.game];
  const page = mount(screen, "duel", titleOf(view.game));
  const showArena = startArena(find(page, ".arena"), screen.signal, view, announce);
  const duties = startDuties?.(page, room, screen.signal, view);
  const markRule = showRules(find(page, ".rules"), shapes);
  const audit = startAudit(find(page, ".audit"));
  const roundsUpTo = collectRounds(view);
  const showControls = () => {
    const over = view.status === "over";
    setSentence(
      find(page, ".prompt"),
      over && duties ? duties.describeOffers(view) : promptOf(view, sender.pending()),
    );
    renderControls(page, view, sender.pending());
  };
  const sender = startSender(room, screen.signal, view, { onSend: audit.hold, onChange: showControls });
  setText(page, "h1", titleOf(view.game));

  offerShapes(page, shapes, screen.signal, sender.pick);
  // A restart in round 1 would only swap the commit, perhaps under a pick from another tab.
  offerRestart(page, sender.restart, () => view.state.round > 1);
  find(page, ".to-rules").onclick = () => find(page, ".rules").scrollIntoView();

  return (/** @type {Room<Duel>} */ next) => {
    const begun = next.status === "playing" && view.status !== "playing";
    view = next;
    sender.see(view);
    showArena(view);
    markRule(view.state.last?.reason);
    audit.show(view.state);
    renderStrip(find(page, ".strip"), view, roundsUpTo(view));
    showControls();
    duties?.show(view);
    if (begun) offerFocus(find(page, ".picks"));
  };
}

/** @param {HTMLElement} page @param {() => void} restart @param {() => boolean} hasScore */
function offerRestart(page, restart, hasScore) {
  const dialog = find(page, ".restarting", HTMLDialogElement);
  confirmWith(dialog, restart);
  find(page, ".restart").onclick = () =>
    hasScore() ? dialog.showModal() : toast("There is no score to wipe yet.");
}

/** @param {HTMLElement} page @param {Room<Duel>} view @param {Pending | undefined} pending */
function renderControls(page, view, pending) {
  const { you, status, seats, state } = view;
  const seated = you && !seats[you].left;
  const mode = state.first_to ? `First to ${state.first_to}` : "Against the computer";
  const pick = pending?.fate === "sending" ? pending.move : state.pick;
  const facts = [
    mode,
    state.clock && `${state.clock} s to pick`,
    view.watchers && `${view.watchers} watching`,
  ];
  setText(page, ".mode", facts.filter(Boolean).join(" · "));
  setShown(page, ".picks", seated && status !== "over");
  setShown(page, ".restart", seated && !state.first_to);
  for (const button of find(page, ".picks").querySelectorAll("button")) {
    button.ariaDisabled = `${Boolean(pick)}`; // unlike disabled, this keeps the focus
    button.classList.toggle("chosen", button.dataset.shape === pick);
  }
}
