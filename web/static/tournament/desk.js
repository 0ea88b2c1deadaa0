/** @import { Screen } from "../types.js" */
/** @import { Ask, Tournament } from "./types.js" */
import { profileURL } from "../connection/profile.js";
import { showInvite } from "../match/pass-on.js";
import { termsOf } from "../shell/screen.js";
import { confirmWith, find, setShown, setText } from "../ui/dom.js";
import { mountDeviceLink } from "../you/device-link.js";
import { counted, spacedCode } from "./format.js";
import { describeTerms } from "./terms.js";

/** The big screen is another player. As the host, it would keep them from being away, and be sent their secret moves. */
const SCREEN_PROFILE = "4";

/** What ending early does, before the start, while the clock runs, and after that. */
const ENDINGS = {
  ready: ["Call it off", "Nobody will be able to join or play."],
  playing: ["End early", "No new matches begin. Those under way get a short time to finish."],
  overtime: ["End now", "The matches that are still under way are cut short."],
};

/**
 * Runs the host's controls. Nobody else sees them.
 * @param {Screen} screen @param {HTMLElement} desk @param {string} id @param {Ask} ask
 * @returns {(view: Tournament, player: string) => void}
 */
export function startDesk(screen, desk, id, ask) {
  const dialog = find(desk, ".ending", HTMLDialogElement);
  const bigScreen = profileURL(SCREEN_PROFILE, `tournament/${id}/screen`, document.baseURI);
  find(desk, ".to-screen", HTMLAnchorElement).href = bigScreen.href;
  find(desk, ".begin").onclick = () => ask("start");
  find(desk, ".play-too").onclick = () => ask("enter");
  find(desk, ".end").onclick = () => dialog.showModal();
  confirmWith(dialog, () => ask("finish"));
  let offeredMove = false;

  return (view, player) => {
    const { status, code, closes_in } = view;
    desk.hidden = view.host !== player;
    if (desk.hidden) return;
    if (!offeredMove) mountDeviceLink(find(desk, ".move"), screen.server, { next: `tournament/${id}` });
    offeredMove = true;
    const open = status !== "over" && !closes_in;
    const [ending, cost] = ENDINGS[closes_in ? "overtime" : status === "ready" ? "ready" : "playing"];
    setShown(desk, ".invitation", open);
    showInvite(find(desk, ".share"), `t/${code}`);
    const link = find(desk, ".share input", HTMLInputElement).value;
    setText(desk, ".address", link.replace(/^https?:\/\/|\/\w+$/g, ""));
    setText(desk, ".join-code", spacedCode(code));
    setText(desk, ".terms", describeTerms(view, termsOf(view)));
    setText(desk, ".progress", describeProgress(view));
    setShown(desk, ".begin", status === "ready");
    setShown(desk, ".play-too", open && !view.standings[player] && !view.removed);
    setShown(desk, ".csv", status !== "ready");
    setShown(desk, ".end", status !== "over");
    // Its question would no longer be the one that the host was asked.
    if (status === "over" || find(desk, ".end").textContent !== ending) dialog.close();
    setText(desk, ".end", ending);
    setText(dialog, "p", cost);
    setText(dialog, ".confirm", ending);
  };
}

/** @param {Tournament} view */
function describeProgress({ status, players, matches }) {
  if (status === "over") return "Show the podium, or take the results with you.";
  if (status === "playing" && matches === 0) return "No match is under way.";
  if (status === "playing") return `${counted(matches, "match is", "matches are")} under way.`;
  if (players < 2) return "Waiting for players. They can also join after the start.";
  return `${players} players are in. Start when you are ready.`;
}
