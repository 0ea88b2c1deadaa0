// The field: names as they arrive, and then rows in the order of their places.

/** @import { Standing, Tournament } from "../types.js" */
import { reducedMotion } from "../../ui/canvas.js";
import { find, setRows, setText } from "../../ui/dom.js";
import { tagsAmong } from "../../ui/names.js";
import { counted, ranked } from "../format.js";

/** The sizes of the names before the start, in rem. They take the largest at which they all fit. */
const NAME_SIZES = [2.4, 2, 1.7, 1.45, 1.25, 1.1, 0.95, 0.85];
const FEWEST_ROWS = 6;
const MOST_ROWS = 10;
const TINTS = ["coral", "gold", "mint", "sky", "lilac", "pink"];
const STATES = { playing: "", waiting: "", break: "On a break", away: "Away" };
const GLIDE = { duration: 700, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };

/** Shows the newest name first, so that it is in sight however many there are. @param {HTMLElement} box @param {Tournament} view */
export function showArrivals(box, view) {
  const list = find(box, "ul");
  const tagOf = tagsAmong(view.standings);
  setText(box, "h2", view.players ? `${counted(view.players, "player")} in` : "Waiting for players…");
  /** @param {HTMLElement} chip @param {Standing} standing @param {string} id */
  function fill(chip, { name, state }, id) {
    setText(chip, "bdi", name);
    setText(chip, "small", tagOf(id));
    chip.dataset.state = state;
    chip.style.setProperty("--tint", `var(--${TINTS[id.charCodeAt(id.length - 1) % TINTS.length]})`);
  }
  glide(list, () => {
    setRows(list, "big-arrival", ranked(view).reverse(), fill, { sorted: true });
    fit(list);
  });
}

/** Shrinks the names until they fit, and then hides any that still do not. @param {HTMLElement} list */
function fit(list) {
  const chips = itemsOf(list);
  const fits = (/** @type {HTMLElement} */ chip) => chip.offsetTop + chip.offsetHeight <= list.clientHeight;
  for (const size of NAME_SIZES) {
    list.style.fontSize = `${size}rem`;
    if (chips.every(fits)) break;
  }
  const shown = chips.filter(fits).length;
  for (const [i, chip] of chips.entries()) chip.style.visibility = i < shown ? "" : "hidden";
}

/** Rows below the last that fits are kept out of sight, from where they can climb in. @param {HTMLElement} box @param {Tournament} view */
export function showStandings(box, view) {
  const list = find(box, "ol");
  const { players } = view;
  setText(
    box,
    "header p",
    players > MOST_ROWS ? `Top ${MOST_ROWS} of ${players}` : counted(players, "player"),
  );
  glide(list, () => {
    list.style.setProperty("--rows", `${Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, players))}`);
    showRows(list, view, ranked(view));
  });
}

/** @param {HTMLElement} list @param {Tournament} view @param {[string, Standing][]} entries */
export function showRows(list, { standings, players }, entries) {
  const tagOf = tagsAmong(standings);
  const best = Math.max(1, ...Object.values(standings).map(({ points }) => points));
  /** @param {HTMLElement} row @param {Standing} standing @param {string} id */
  function fill(row, { name, place, points, state }, id) {
    const score = find(row, ".big-points");
    if (score.textContent && points > Number(score.textContent) && !reducedMotion.matches) {
      score.animate({ scale: [1, 1.6, 1], color: ["var(--accent)", "var(--accent)", "var(--text)"] }, GLIDE);
    }
    setText(row, ".big-place", place);
    setText(row, "bdi", name);
    setText(row, "small", tagOf(id));
    setText(row, "i", state ? STATES[state] : "");
    setText(row, ".big-points", points);
    row.dataset.medal = points > 0 ? `${place}` : "";
    row.style.setProperty("--share", `${points / best}`);
    row.style.zIndex = `${players - place}`; // whoever climbs passes in front
  }
  setRows(list, "big-row", entries, fill, { sorted: true });
}

/** Makes a change to a list, and slides each item from where it was. New ones pop in. @param {HTMLElement} list @param {() => void} change */
function glide(list, change) {
  const before = new Map(itemsOf(list).map((item) => [item, { x: item.offsetLeft, y: item.offsetTop }]));
  change();
  if (reducedMotion.matches) return;
  for (const item of itemsOf(list)) {
    const from = before.get(item);
    const [x, y] = from ? [from.x - item.offsetLeft, from.y - item.offsetTop] : [0, 0];
    if (!from) item.animate({ scale: [0.6, 1], opacity: [0, 1] }, GLIDE);
    // Adding to a slide that is under way keeps it smooth.
    else if (x || y) item.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { ...GLIDE, composite: "add" });
  }
}

/** @param {HTMLElement} list */
function itemsOf(list) {
  return /** @type {HTMLElement[]} */ ([...list.children]);
}
