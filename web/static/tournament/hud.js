/** @import { Ask, Tournament } from "./types.js" */
import { announce } from "../shell/notices.js";
import { find, setShown, setText } from "../ui/dom.js";
import { ordinal } from "../ui/names.js";
import { clockOf, counted } from "./format.js";

const HURRY_S = 10;

/**
 * Runs the bar that always shows the player's place and points, and the clock.
 * @param {HTMLElement} hud @param {Ask} ask
 * @returns {(view: Tournament, player: string, match?: string) => void} The match is the one on the screen.
 */
export function startHud(hud, ask) {
  const rest = find(hud, ".rest");
  /** @type {Tournament | undefined} */
  let before;
  return (view, player, match) => {
    const { status, players, ends_in, closes_in, last } = view;
    const own = view.standings[player];
    const placed = own && status !== "ready";
    const resting = own?.state === "break";
    setText(hud, "bdi", view.title);
    setText(hud, ".own-place b", placed ? ordinal(own.place) : players);
    setText(hud, ".own-place small", placed ? `of ${players}` : players === 1 ? "player" : "players");
    setShown(hud, ".own-points", placed);
    setText(hud, ".own-points b", own?.points ?? 0);
    setText(hud, ".own-points small", own?.points === 1 ? "point" : "points");
    setText(hud, ".gain", last?.points && last.room === match ? `+${last.points}` : "");
    setText(hud, ".time-left b", status === "over" ? "0:00" : clockOf(closes_in ?? ends_in));
    setText(
      hud,
      ".time-left small",
      closes_in ? "overtime" : { ready: "to play", playing: "left", over: "over" }[status],
    );
    find(hud, ".time-left").classList.toggle("running-out", status === "playing" && ends_in <= HURRY_S);

    rest.hidden = !match || status !== "playing" || Boolean(closes_in);
    rest.ariaPressed = `${resting}`;
    rest.onclick = ({ detail: byPointer }) => {
      if (byPointer) rest.blur(); // or it would take the game's Space and Enter
      ask(resting ? "enter" : "leave");
    };

    if (before && placed && last && last.room !== before.last?.room) {
      announce(
        `${counted(last.points, "point")} for that match. You are ${ordinal(own.place)} of ${players}.`,
      );
    }
    before = view;
  };
}
