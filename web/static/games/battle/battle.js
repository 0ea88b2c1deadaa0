/** @import { Parts, Table } from "../types.js" */
/** @import { Attack, Battle } from "./types.js" */
import { reducedMotion } from "../../ui/canvas.js";
import { copyOf, find, setShown } from "../../ui/dom.js";
import { setSentence, spoken } from "../../ui/sentence.js";
import { arrange } from "./arrange.js";
import { startSteering } from "./steering.js";
import { startWell } from "./well.js";
import { newsOf, RULES } from "./words.js";

const FLIGHT_MS = 900;

/** @type {Parts["mount"]} */
export function mount(element, game) {
  const root = element.appendChild(copyOf("battle"));
  root.dataset.mode = game.mode;
  /** @type {ReturnType<typeof startBattle> | undefined} */
  let show;
  return {
    draw(view, attacks) {
      show ??= startBattle(root, game, view);
      show(view, attacks);
    },
  };
}

/** @param {HTMLElement} root @param {Table} game @param {Battle} first */
function startBattle(root, game, first) {
  let before = first;
  const { you } = first;
  const [list, feed] = [find(root, ".wells"), find(root, ".feed")];
  const steering = you ? startSteering(root, game, first, you, () => wells[you].repaint()) : undefined;
  const wells = Object.fromEntries(
    Object.keys(first.state.boards).map((seat) => [
      seat,
      startWell(seat, first, game.signal, seat === you ? steering?.predicted : undefined),
    ]),
  );
  const refit = arrange(list, game.signal);
  setSentence(feed, you ? RULES : "");

  /** The player's board is large until the game is over for them. @param {boolean} playing */
  function layOut(playing) {
    if (root.dataset.playing === `${playing}`) return;
    root.dataset.playing = `${playing}`;
    list.append(...Object.values(wells).map(({ element }) => element));
    if (playing && you) find(root, ".own-well").append(wells[you].element);
    setShown(root, ".own-well", playing);
    setShown(root, ".pad", playing);
    refit();
  }

  return (/** @type {Battle} */ view, /** @type {Attack[]} */ attacks) => {
    layOut(you !== undefined && !view.state.boards[you].place);
    steering?.show(view);
    for (const [seat, well] of Object.entries(wells)) {
      well.show(
        view,
        attacks.find(({ from }) => from === seat),
      );
    }
    for (const { from, to, rows } of attacks) fly(root, wells[from].frame, wells[to].frame, rows);

    const news = newsOf(before, view, attacks);
    const aloud = news.filter((item) => item.aloud).map(({ text }) => text);
    if (news.length > 0) setSentence(feed, aloud.at(-1) ?? news[0].text);
    else if (view.state.ticks < before.state.ticks) setSentence(feed, ""); // a replay has gone back
    if (aloud.length > 0 && view.status === "playing") game.announce(spoken(aloud.join(" ")));
    before = view;
  };
}

/** Throws an attack in an arc, from one board to the foot of another. @param {HTMLElement} root @param {HTMLElement} from @param {HTMLElement} to @param {number} rows */
function fly(root, from, to, rows) {
  if (reducedMotion.matches || document.hidden) return;
  const origin = root.getBoundingClientRect();
  const [start, end] = [from, to].map((frame) => {
    const { x, y, width, height } = frame.getBoundingClientRect();
    return { x: x - origin.x + width / 2, y: y - origin.y + height * 0.85 };
  });
  const peak = { x: (start.x + end.x) / 2, y: Math.max(0, Math.min(start.y, end.y) - origin.height * 0.6) };
  const missile = Object.assign(document.createElement("b"), {
    className: "missile",
    textContent: `+${rows}`,
    ariaHidden: "true",
  });
  missile.style.offsetPath = `path("M${start.x} ${start.y}Q${peak.x} ${peak.y} ${end.x} ${end.y}")`;
  const flight = root
    .appendChild(missile)
    .animate({ offsetDistance: ["0%", "100%"] }, { duration: FLIGHT_MS, easing: "ease-in-out" });
  flight.onfinish = () => missile.remove();
}
