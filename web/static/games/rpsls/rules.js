// The rules as a picture and a list, for reading only: the server decides every round.

import { find } from "../../ui/dom.js";
import { capitalized } from "./scene.js";
import { icon, svg } from "./shapes.js";

const RULES = [
  ["rock", "crushes", "scissors"],
  ["rock", "crushes", "lizard"],
  ["paper", "covers", "rock"],
  ["paper", "disproves", "spock"],
  ["scissors", "cuts", "paper"],
  ["scissors", "decapitates", "lizard"],
  ["lizard", "eats", "paper"],
  ["lizard", "poisons", "spock"],
  ["spock", "smashes", "scissors"],
  ["spock", "vaporizes", "rock"],
];

/** In this order each shape beats the next, so the outer arrows all run clockwise. */
const RING = ["scissors", "paper", "rock", "lizard", "spock"];
const RING_RADIUS = 78;
const ICON_RADIUS = 25;

/**
 * Fills the rules panel for a set of shapes.
 * @param {HTMLElement} panel @param {string[]} shapes
 * @returns {(reason: string | undefined) => void} Marks the rule that decided the last round.
 */
export function showRules(panel, shapes) {
  const diagram = find(panel, "svg", SVGSVGElement);
  const ring = RING.filter((shape) => shapes.includes(shape));
  /** @param {string} shape */
  const place = (shape) => {
    const angle = (2 * Math.PI * ring.indexOf(shape)) / ring.length;
    return { x: RING_RADIUS * Math.sin(angle), y: -RING_RADIUS * Math.cos(angle) };
  };
  const rules = RULES.filter(([winner, , loser]) => shapes.includes(winner) && shapes.includes(loser));
  const marks = rules.map(([winner, verb, loser]) => {
    const item = find(panel, "ul").appendChild(document.createElement("li"));
    item.textContent = `${capitalized(winner)} ${verb} ${capitalized(loser)}`;
    return { item, arrow: diagram.appendChild(arrowBetween(place(winner), place(loser))) };
  });
  for (const shape of ring) {
    const { x, y } = place(shape);
    const size = 2 * ICON_RADIUS;
    diagram.append(icon(shape, { x: x - ICON_RADIUS, y: y - ICON_RADIUS, width: size, height: size }));
  }
  return (reason) => {
    for (const { item, arrow } of marks) {
      for (const element of [item, arrow]) element.classList.toggle("decided", item.textContent === reason);
    }
  };
}

/** @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
function arrowBetween(from, to) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - ICON_RADIUS - 4;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: "arrow",
    d: `M${ICON_RADIUS + 3} 0H${tip}l-6-3v6l6-3`,
    transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
  });
}
