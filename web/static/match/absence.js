/** @import { Room } from "../types.js" */
import { announce } from "../shell/notices.js";
import { seatName } from "../ui/names.js";
import { setSentence, spoken } from "../ui/sentence.js";
import { isRunning, listNames, seatsWhere } from "./seats.js";

const LAST_CALL_S = 10;
/** Every opponent takes a moment to arrive, which needs no explaining. */
const ARRIVAL_MS = 1500;
/** In a tournament they first look at their last result. */
const PAIRED_ARRIVAL_MS = 4500;

/**
 * Explains a player who is missing, or a match that ended for want of one. Screen readers hear
 * a countdown's start, its last call and the player's return, rather than every second.
 * @param {HTMLElement} banner @param {AbortSignal} signal @param {Room<unknown>} first
 * @returns {(view: Room<unknown>) => void}
 */
export function watchAbsence(banner, signal, first) {
  /** @type {Room<unknown> | undefined} */
  let latest;
  let overdue = false;
  let absent = "";
  let before = 0;
  const timer = setTimeout(
    () => {
      overdue = true;
      if (latest) show(latest);
    },
    first.tournament ? PAIRED_ARRIVAL_MS : ARRIVAL_MS,
  );
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** @param {Room<unknown>} view */
  function show(view) {
    latest = view;
    const playing = isRunning(view);
    const clock = (/** @type {string} */ seat) => view.seats[seat].forfeit_in ?? 0;
    const [seat] = seatsWhere(view, ({ forfeit_in }) => forfeit_in).sort((a, b) => clock(a) - clock(b));
    const arriving = first.tournament && !overdue;
    const left = playing && seat && !arriving ? clock(seat) : 0;
    if (seat && left) {
      const seconds = left === 1 ? "1 second" : `${left} seconds`;
      const text = `${seatName(view, seat)} is away, and forfeits in ${seconds} unless they return.`;
      say(text, !before || (before > LAST_CALL_S && left <= LAST_CALL_S));
      absent = seat;
    } else {
      const text = playing ? (overdue ? explainWait(view) : "") : explainEnd(view);
      say(text, text !== "" && spoken(text) !== banner.textContent);
      const returned = view.seats[absent] && !view.seats[absent].away && !view.seats[absent].left;
      if (before && playing && returned) announce(spoken(`${seatName(view, absent)} is back.`));
    }
    before = left;
  }

  /** @param {string} text @param {boolean} aloud */
  function say(text, aloud) {
    banner.hidden = !text;
    setSentence(banner, text);
    if (aloud) announce(spoken(text));
  }

  return show;
}

/** @param {Room<unknown>} view */
function explainWait(view) {
  const [stoodIn] = seatsWhere(view, ({ away, bot, out }) => away && bot && !out);
  if (!view.may_abandon)
    return stoodIn ? `${seatName(view, stoodIn)} is away, and a bot plays for them.` : "";
  const others = seatsWhere(
    view,
    ({ left, out, waiting }, seat) => seat !== view.you && !left && !out && !waiting,
  );
  const missing = others.filter((seat) => view.seats[seat].away);
  const cause =
    missing.length > 0
      ? `${listNames(view, missing)} ${missing.length > 1 ? "have" : "has"} not arrived`
      : `${others.length === 1 ? seatName(view, others[0]) : "A player"} is taking a long time`;
  return `${cause}. You can wait, or leave: nobody loses.`;
}

/** @param {Room<unknown>} view */
function explainEnd(view) {
  const { you, host, seats, winner, reason } = view;
  const who = (/** @type {string} */ seat) => (seat === you ? "You" : seatName(view, seat));
  const leavers = seatsWhere(view, ({ left }) => left);
  const losers = seatsWhere(view, ({ waiting }, seat) => seat !== winner && !waiting);
  if (reason === "timeout") return "Time ran out.";
  if (reason === "abandoned") {
    const gaveUp = leavers.length > 0 && leavers.length < Object.keys(seats).length;
    if (!gaveUp) return "The game was ended early, so nobody wins.";
    return `${leavers.length === 1 ? who(leavers[0]) : "A player"} gave up waiting, so nobody wins.`;
  }
  if (reason !== "forfeit") return "";
  if (host || losers.length !== 1) return "The game ended with a forfeit.";
  // That a player has left is in the prompt.
  return seats[losers[0]].left ? "" : `${who(losers[0])} stayed away for too long, and forfeited the match.`;
}
