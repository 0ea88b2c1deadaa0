/** @import { Screen } from "../types.js" */
/** @import { Ask, Standing, Tournament } from "./types.js" */
import { confirmWith, find, setRows, setShown, setText } from "../ui/dom.js";
import { isolate, tagsAmong } from "../ui/names.js";
import { setSentence } from "../ui/sentence.js";
import { startField } from "./field.js";
import { counted, ranked } from "./format.js";

/** How many rows a player sees at first, and a host. */
const [FEW, MANY] = [10, 50];
/** Each press of "Show more" adds this many. */
const MORE = 100;
const ACTIVITIES = { waiting: "", playing: "In a match", break: "On a break", away: "Away" };

/** For a search that minds neither case nor accents. @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\s]/gu, "")
    .toLowerCase();

/**
 * Lists the players, searches the whole field, and lets the host remove a player or reset a name.
 * @param {Screen} screen @param {HTMLElement} panel @param {string} id @param {Ask} ask
 * @returns {(view: Tournament, player: string) => void}
 */
export function startStandings({ signal }, panel, id, ask) {
  const search = find(panel, "input", HTMLInputElement);
  const dialog = find(panel, "dialog", HTMLDialogElement);
  const field = startField(id, signal, render);
  /** @type {Tournament} */
  let view;
  let viewer = "";
  let extra = 0;
  search.oninput = render;
  find(panel, ".more").onclick = () => {
    extra += MORE;
    render();
  };

  function render() {
    const query = folded(search.value);
    const isHost = view.host === viewer;
    const limit = (isHost ? MANY : FEW) + extra;
    const beyondView = (query || extra > 0) && view.players > Object.keys(view.standings).length;
    const all = (beyondView && field.read()) || ranked(view);
    const found = all.filter(([, { name }]) => folded(name).includes(query));
    const rows = found.filter(([player], i) => i < limit || player === viewer);
    const tagOf = tagsAmong(Object.fromEntries(rows));
    const unseen = (query ? found.length : view.players) - rows.length;
    panel.dataset.status = view.status;
    setText(panel, "h2", { ready: "Players", playing: "Standings", over: "Final standings" }[view.status]);
    setText(panel, ".count", counted(view.players, "player"));
    setShown(panel, "input", query || view.players > FEW);
    setText(
      panel,
      ".nobody",
      rows.length > 0 ? "" : query ? "Nobody has such a name." : "Nobody has joined.",
    );
    setShown(panel, ".more", unseen > 0);
    setText(panel, ".more", `Show ${Math.min(unseen, MORE)} more`);
    setShown(panel, ".csv", view.status === "over" && !isHost);
    /** @param {HTMLElement} row @param {Standing} standing @param {string} player */
    const fill = (row, standing, player) => {
      const name = `${isolate(standing.name)} ${tagOf(player)}`.trimEnd();
      fillRow(row, standing, [tagOf(player), player === viewer && "You"]);
      row.classList.toggle("mine", player === viewer);
      setShown(row, "button", isHost);
      find(row, "button").ariaLabel = `Manage ${standing.name} ${tagOf(player)}`.trimEnd();
      find(row, "button").onclick = () => manage(player, name);
    };
    setRows(find(panel, "ol"), "ladder-row", rows, fill, { sorted: true });
  }

  /** The rows move as points come in, so the dialog says whom the host has chosen. @param {string} player @param {string} name */
  function manage(player, name) {
    const act = (/** @type {"kick" | "reset_name"} */ op) => ask(op, { player }).then(field.refresh);
    setSentence(find(dialog, "h3"), name);
    confirmWith(dialog, () => act("kick"));
    setShown(dialog, ".removal", player !== viewer);
    find(dialog, ".reset-name").onclick = () => {
      dialog.close();
      act("reset_name");
    };
    dialog.showModal();
  }

  return (next, player) => {
    const ended = next.status === "over" && view?.status !== "over";
    [view, viewer] = [next, player];
    if (ended) field.refresh();
    render();
  };
}

/** @param {HTMLElement} row @param {Standing} standing @param {(string | false)[]} marks */
function fillRow(row, { name, place, points, played, wins, state = "waiting" }, marks) {
  row.dataset.place = points > 0 ? `${place}` : "";
  setText(row, ".spot", place);
  setText(row, "bdi", name);
  setText(
    row,
    "small",
    [...marks, played > 0 && `Won ${wins} of ${played}`, ACTIVITIES[state]].filter(Boolean).join(" · "),
  );
  setText(row, ".tally b", points);
}
