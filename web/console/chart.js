import { copyOf, find, setText } from "../static/ui/dom.js";
import { duration } from "./format.js";

/** A chart widens from the first of these times to the second as readings come. */
const [SHORTEST_MS, LONGEST_MS] = [20_000, 300_000];
/** Readings further apart than this are not joined, since nobody knows what lay between. */
const GAP_MS = 8000;
const [WIDTH, HEIGHT] = [100, 40];

/** @typedef {{at: number, value: number}} Reading */

/**
 * Makes a chart, and returns what adds a reading to it.
 * @param {HTMLElement} box
 * @param {{meaning: string, write: (value: number) => string, least: number, alarming?: number}} scale
 *   `least` is the lowest that the top of the chart goes, so that noise looks small.
 */
export function mountChart(box, { meaning, write, least, alarming = Infinity }) {
  box.append(copyOf("chart"));
  setText(box, "h2", box.getAttribute("aria-label") ?? "");
  setText(box, ".meaning", meaning);
  /** @type {Reading[]} */
  let readings = [];
  return (/** @type {number} */ value) => {
    const now = Date.now();
    readings = [...readings.filter(({ at }) => now - at <= LONGEST_MS), { at: now, value }];
    const span = Math.max(SHORTEST_MS, now - readings[0].at);
    const peak = Math.max(...readings.map((reading) => reading.value));
    const { line, area } = paths(readings, now, span, Math.max(least, peak * 1.15));
    find(box, ".line", SVGElement).setAttribute("d", line);
    find(box, ".area", SVGElement).setAttribute("d", area);
    setText(box, "strong", write(value));
    setText(box, ".range", `Peak ${write(peak)} in ${duration(span / 1000)}`);
    box.classList.toggle("alarming", value >= alarming);
  };
}

/** @param {Reading[]} readings @param {number} now @param {number} span @param {number} top */
function paths(readings, now, span, top) {
  /** @type {number[][][]} */
  const runs = [];
  for (const [i, { at, value }] of readings.entries()) {
    if (i === 0 || at - readings[i - 1].at > GAP_MS) runs.push([]);
    runs.at(-1)?.push([WIDTH * (1 - (now - at) / span), HEIGHT * (1 - value / top)]);
  }
  return {
    line: runs.map((run) => `M${run[0]}L${run.join(" ")}`).join(""),
    area: runs.map((run) => `M${run[0][0]},${HEIGHT}L${run.join(" ")}V${HEIGHT}Z`).join(""),
  };
}
