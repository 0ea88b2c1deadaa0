/** @import { Room, Screen } from "../../types.js" */
/** @import { Tournament } from "../types.js" */
import { hasPart } from "../../games/registry.js";
import { startStage } from "../../games/stage.js";
import { verdictOf } from "../../match/verdict.js";
import { curtainOf } from "../../match/words.js";
import { find, setText } from "../../ui/dom.js";
import { seatName } from "../../ui/names.js";
import { setSentence } from "../../ui/sentence.js";
import { counted } from "../format.js";

/** How long a result stays, at least, before something takes its place. */
export const LINGER_MS = 3500;

/**
 * Shows one featured match after another. Each stays until the next can be drawn, or lingers and goes if there is none.
 * @param {Screen} screen @param {HTMLElement} box @param {string} game @returns {(view: Tournament) => void}
 */
export function startFeatured({ server, signal }, box, game) {
  const [heading, stage] = [find(box, "h2"), find(box, ".big-stage")];
  /** @type {string | undefined} */
  let wanted;
  /** The room that was last asked for, and since when it has been over or no longer wanted. @type {{id: string, life: AbortController, done?: number} | undefined} */
  let current;
  /** Takes down the match on the stage. */
  let clear = () => {};
  let timer = 0;
  takeDown();
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    takeDown();
  });

  function advance() {
    clearTimeout(timer);
    if (wanted === current?.id) return;
    if (current) {
      current.done ??= performance.now();
      const wait = current.done + LINGER_MS - performance.now();
      if (wait > 0) {
        timer = setTimeout(advance, wait);
        return;
      }
    }
    if (wanted) open(wanted);
    else takeDown();
  }

  /** The server may have withdrawn the match for a name in it. */
  function takeDown() {
    current?.life.abort();
    current = undefined;
    clear();
    setSentence(heading, "Featured match");
    delete stage.dataset.curtain;
  }

  /** @param {string} id */
  function open(id) {
    /** @type {NonNullable<typeof current>} */
    const match = { id, life: new AbortController() };
    const drawing = new AbortController();
    /** @type {ReturnType<typeof startStage> | undefined} */
    let draw;
    current?.life.abort();
    current = match;
    const { stop } = server.watch(id, (/** @type {Room<unknown>} */ view, events) => {
      if (!draw) {
        clear();
        clear = () => drawing.abort();
        draw = hasPart(game, "mount")
          ? startStage({ server, signal: drawing.signal }, stage, game)
          : () => {};
      }
      draw("watch", view.status === "over" ? withNobodyAway(view) : view, events);
      const verdict = verdictOf({ ...view, you: undefined });
      setSentence(heading, verdict || (view.stalled ? "Waiting for the game…" : billOf(view)));
      stage.dataset.curtain = curtainOf(view).big;
      if (view.status === "over") match.done ??= performance.now();
    });
    match.life.signal.addEventListener("abort", stop);
  }

  return ({ featured, matches }) => {
    setText(box, "header p", matches ? `${counted(matches, "match", "matches")} live` : "");
    wanted = featured;
    advance();
  };
}

/** Such as "Ada vs Bo", or "Ada vs Bo and 2 more". @param {Room<unknown>} view */
function billOf(view) {
  const names = Object.keys(view.seats).map((seat) => seatName(view, seat));
  return names.slice(0, 2).join(" vs ") + (names.length > 2 ? ` and ${names.length - 2} more` : "");
}

/** Players go on to their next match while the result lingers, which is no absence. @param {Room<unknown>} view */
function withNobodyAway(view) {
  const seats = Object.entries(view.seats).map(([seat, { away, left, ...player }]) => [seat, player]);
  return { ...view, seats: Object.fromEntries(seats) };
}
