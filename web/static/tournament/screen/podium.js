/** @import { Standing, Tournament } from "../types.js" */
import { find, setRows, setText } from "../../ui/dom.js";
import { tagsAmong } from "../../ui/names.js";
import { counted, ranked } from "../format.js";
import { setFitted } from "./fitted.js";
import { showRows } from "./standings.js";

const STEPS = 3;
const RUNNERS_UP = 9;

/** Shows the podium and the runners-up. @param {HTMLElement} box @param {Tournament} view */
export function showResults(box, view) {
  const tagOf = tagsAmong(view.standings);
  const scored = Object.values(view.standings).some(({ points }) => points > 0);
  const field = scored ? ranked(view) : [];
  /** @param {HTMLElement} step @param {Standing} standing @param {string} id */
  function fill(step, { name, place, points, wins, played }, id) {
    setFitted(step, "bdi", name);
    setText(step, "small", tagOf(id));
    setText(step, ".big-place", place);
    setText(step, "strong", counted(points, "point"));
    setText(step, ".big-block span", `${counted(wins, "win")} in ${counted(played, "match", "matches")}`);
  }
  setRows(find(box, ".big-podium"), "big-step", field.slice(0, STEPS), fill, { sorted: true });
  showRows(find(box, ".big-runners"), view, field.slice(STEPS, STEPS + RUNNERS_UP));
  setText(box, "footer span", scored ? counted(view.players, "player") : "It ended before anybody scored.");
}
