import { counted } from "../static/tournament/format.js";
import { find, setRows, setText } from "../static/ui/dom.js";
import { tag } from "../static/ui/names.js";
import { call, messageOf, poll } from "./api.js";
import { mountChart } from "./chart.js";
import { duration, facts, figure } from "./format.js";

/** @import { Health, Node } from "./types.js" */

const box = find(document, "#health");
const chartPlayers = mountChart(find(document, "#chart-players"), {
  meaning: "online",
  write: figure,
  least: 5,
});
const chartDelay = mountChart(find(document, "#chart-delay"), {
  meaning: "for 99% of moves and ticks",
  write: duration,
  least: 0.02,
  alarming: 0.25,
});
const chartUnsaved = mountChart(find(document, "#chart-unsaved"), {
  meaning: "the age of the oldest",
  write: duration,
  least: 0.4,
  alarming: 1,
});

/** Where players go, or "" if the server does not know. */
export let site = "";

/** Keeps the state of the server and its charts up to date. */
export function followHealth() {
  poll(() =>
    call("GET", "health", { patience: 5000 }).then(show, (error) =>
      sumUp("bad", messageOf(error), "Trying again…"),
    ),
  );
}

/** @param {Health} health */
function show(health) {
  const { online, nodes } = health;
  site = health.site ?? "";
  const worst = (/** @type {(node: Node) => number} */ of) => Math.max(...nodes.map(of));
  const total = (/** @type {(node: Node) => number} */ of) => nodes.reduce((sum, node) => sum + of(node), 0);
  chartPlayers(online);
  chartDelay(worst((node) => Math.max(node.move_delay, node.tick_delay)));
  chartUnsaved(worst((node) => node.unsaved));

  const problems = nodes.filter((node) => node.problem).map((node) => `${nameOf(node)}: ${node.problem}`);
  const size = facts(
    nodes[0].id ? counted(nodes.length, "node") : `up ${duration(nodes[0].uptime)}`,
    counted(
      total((node) => node.connections),
      "connection",
    ),
  );
  sumUp(problems.length > 0 ? "bad" : "good", problems.join(". ") || "All is well", size);
  setRows(
    find(box, "ul"),
    "node",
    nodes.map((node) => [node.id, node]),
    fillNode,
  );
}

/** @param {"good" | "bad"} state @param {string} verdict @param {string} detail */
function sumUp(state, verdict, detail) {
  box.dataset.state = state;
  setText(box, "summary strong", verdict);
  setText(box, "summary small", detail);
}

/** @param {Node} node */
function nameOf({ id, machine }) {
  return `${machine || "Node"} ${id && tag(id)}`.trim();
}

/** @param {HTMLElement} row @param {Node} node */
function fillNode(row, node) {
  const figures = node.machine && [
    `up ${duration(node.uptime)}`,
    counted(node.connections, "connection"),
    `${counted(node.rooms, "room")} in memory`,
    `moves ${duration(node.move_delay)}`,
    `ticks ${duration(node.tick_delay)} late`,
    `commits ${duration(node.store_delay)}`,
  ];
  setText(row, "strong", nameOf(node));
  setText(row, "small", facts(node.problem, ...figures));
}
