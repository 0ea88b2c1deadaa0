/** @import { Recording } from "./recording.js" */
/** @import { Room, Screen } from "../types.js" */
import { discoverGames, hasPart, titleOf } from "../games/registry.js";
import { startStage } from "../games/stage.js";
import { verdictOf } from "../match/verdict.js";
import { isLocalOnly, offerLink } from "../shell/links.js";
import { announce } from "../shell/notices.js";
import { mount } from "../shell/screen.js";
import { reducedMotion } from "../ui/canvas.js";
import { find, setShown, setText } from "../ui/dom.js";
import { seatName } from "../ui/names.js";
import { setSentence, spoken } from "../ui/sentence.js";
import { eventsBetween, lengthOf, seekable, shortenWaits, viewsOf } from "./recording.js";
import { startTransport } from "./transport.js";

const UNKNOWN = "There is no such replay. It may have expired, or the link is incomplete.";
const UNAVAILABLE = "This replay cannot be loaded at the moment.";

/** Plays a finished game from the frames that the server's engine makes of it. @param {Screen} screen @param {string} [id] */
export async function showReplay(screen, id = "") {
  const notice = mount(screen, "replay-notice", "Replay");
  const recording = id ? await fetchRecording(id, screen.signal).catch(() => UNAVAILABLE) : UNKNOWN;
  if (screen.signal.aborted) return;
  if (typeof recording === "string") {
    setText(notice, ".reason", recording);
    setShown(notice, ".retry", recording === UNAVAILABLE);
    find(notice, ".retry").onclick = () => showReplay(screen, id);
    return;
  }
  const { game } = recording.view;
  if (!hasPart(game, "mount")) await discoverGames(screen.server);
  if (screen.signal.aborted) return;
  if (hasPart(game, "mount")) playRecording(screen, id, recording);
  else setText(notice, ".reason", `This page cannot draw the game “${game}”.`);
}

/** Returns the recording, or why there is none. @param {string} id @param {AbortSignal} signal @returns {Promise<Recording | string>} */
async function fetchRecording(id, signal) {
  const response = await fetch(`api/records/${encodeURIComponent(id)}/frames`, { signal });
  if (response.ok) return response.json();
  return response.status === 404 ? UNKNOWN : UNAVAILABLE;
}

/** @param {Screen} screen @param {string} id @param {Recording} original */
function playRecording(screen, id, original) {
  const recording = shortenWaits(original);
  const players = namePlayers(recording.view);
  const page = mount(screen, "replay", `Replay: ${players}`);
  setText(page, ".game-title", titleOf(recording.view.game));
  setText(page, ".cast", players);
  setShown(page, ".truncated", recording.truncated);
  setShown(page, ".shortened", lengthOf(recording) < lengthOf(original));
  const [link, copy] = [find(page, ".replay-link input", HTMLInputElement), find(page, ".copy")];
  offerLink(link, `replay/${id}`, copy);
  // After a click, Space still plays and pauses.
  copy.addEventListener("click", (event) => event.detail > 0 && copy.blur());
  setShown(page, ".only-here", isLocalOnly(link.value));

  const viewAt = seekable(recording);
  const draw = startStage(screen, find(page, ".stage"), recording.view.game, {
    views: () => viewsOf(recording),
  });
  /** @type {{ms: number, view?: Room<unknown>}} */
  let shown = { ms: 0 };
  const play = startTransport(find(page, ".transport"), screen.signal, lengthOf(recording), (ms, played) => {
    const view = viewAt(ms);
    const events = played ? eventsBetween(recording, shown.ms, ms) : [];
    if (view !== shown.view) {
      draw("replay", view, events);
      showEnding(page, view);
    }
    shown = { ms, view };
  });
  if (!reducedMotion.matches) play();
}

/** @param {HTMLElement} page @param {Room<unknown>} view */
function showEnding(page, view) {
  const [ending, verdict] = [find(page, ".ending"), verdictOf(view)];
  if (verdict && !ending.textContent) announce(spoken(verdict));
  setSentence(ending, verdict);
  ending.hidden = !view.ranks || !verdict;
}

/** Such as "Ada vs Bo". @param {Room<unknown>} view */
function namePlayers(view) {
  return Object.keys(view.seats)
    .map((seat) => seatName(view, seat))
    .join(" vs ");
}
