/** @import { Me, Person, Player, Result, Screen } from "../types.js" */
import { discoverGames, registry, titleOf } from "../games/registry.js";
import { DAY_AND_TIME, fillRow, opponents, outcomeOf } from "../lobby/rows.js";
import { onOnline } from "../shell/notices.js";
import { setLink } from "../shell/router.js";
import { follow } from "../shell/screen.js";
import { find, setRows, setShown, setText } from "../ui/dom.js";
import { tagsAmong } from "../ui/names.js";

/** @typedef {{game: string, players?: Record<string, Player>, result: Result}} PastGame */
/** @typedef {{wins: number, losses: number, draws: number}} Tally */
/** @typedef {{games: PastGame[], next?: string, total?: Tally, opponents?: (Person & Tally)[], partial?: boolean}} History */

/** Where the tab's history keeps the way to the page that shows, so that Back from a replay finds it. */
const TRAIL_KEY = "throwdown.v1.trail";

/** Runs the list of finished games, and the record beside it. @param {Screen} screen @param {HTMLElement} page */
export function startHistory(screen, page) {
  const { server, signal } = screen;
  const panel = find(page, ".past");
  /** The `before` of each page that led here. @type {string[]} */
  let trail = history.state?.[TRAIL_KEY] ?? [];
  let [player, results, next] = ["", "", ""];
  let loads = 0;

  /** @param {string} [before] @returns {Promise<History>} */
  const read = async (before) => (await server.request("history", { before })).history;

  /** @param {string[]} wanted @param {boolean} [turning] Whether only the page changes, and not the record. */
  async function load(wanted, turning) {
    const attempt = ++loads;
    try {
      const shown = await read(wanted.at(-1));
      const first = wanted.length === 0 ? shown : !turning && (await read());
      if (shown.games.some(({ game }) => !registry.has(game))) await discoverGames(server);
      if (attempt !== loads || signal.aborted) return;
      [trail, next] = [wanted, shown.next ?? ""];
      history.replaceState({ ...history.state, [TRAIL_KEY]: trail }, "");
      showGames(panel, shown, player, trail.length === 0);
      if (first) showRecord(find(page, ".standing"), first);
      if (turning) find(panel, "h2").focus();
    } catch (error) {
      if (attempt !== loads) return;
      setText(panel, ".failed span", /** @type {Error} */ (error).message);
      setShown(panel, ".failed", true);
    }
    setShown(panel, ".loading", false);
  }

  follow(screen, "me", (/** @type {Me} */ me) => {
    const ended = `${Object.values(me.rooms).flatMap(({ result }) => result?.record ?? [])}`;
    if (player === me.id && results === ended) return;
    [player, results] = [me.id, ended];
    load(trail);
  });
  onOnline(signal, () => {
    player = ""; // so the view that follows loads the page again
  });
  find(panel, ".failed button").onclick = () => load(trail);
  find(panel, ".older").onclick = () => load([...trail, next], true);
  find(panel, ".newer").onclick = () => load(trail.slice(0, -1), true);
}

/** @param {HTMLElement} panel @param {History} shown @param {string} player @param {boolean} newest */
function showGames(panel, { games, next }, player, newest) {
  setShown(panel, ".failed", false);
  setShown(panel, ".none", newest && games.length === 0);
  setShown(panel, ".newer", !newest);
  setShown(panel, ".older", next);
  /** @param {HTMLElement} row @param {PastGame} past */
  const fill = (row, past) => {
    const { game, players = {}, result } = past;
    const solo = !result.ranks;
    const [someone = player] = Object.keys(players);
    fillRow(row, someone, solo ? titleOf(game) : opponents(past), solo ? "On your own" : titleOf(game));
    const score = result.scores?.[player];
    const soloOutcome = score === undefined ? "Finished" : `You scored ${score}`;
    setText(row, ".outcome", solo ? soloOutcome : outcomeOf(result, player));
    find(row, ".outcome").toggleAttribute("data-won", result.winner === player);
    setText(row, "time", new Date(result.ended).toLocaleString([], DAY_AND_TIME));
    setLink(find(row, "a", HTMLAnchorElement), `replay/${result.record}`);
  };
  /** @type {[string, PastGame][]} */
  const rows = games.map((past) => [past.result.record, past]);
  setRows(find(panel, "ul"), "past-game", rows, fill, { sorted: true });
}

/** @param {HTMLElement} panel @param {History} first */
function showRecord(panel, { total, opponents: rivals = [], partial }) {
  panel.hidden = !total;
  if (!total) return;
  showTally(find(panel, "dl"), total);
  setShown(panel, ".rivals", rivals.length > 0);
  setShown(panel, ".partial", partial);
  const byID = Object.fromEntries(rivals.map((rival) => [rival.id, rival]));
  const tagOf = tagsAmong(byID);
  /** @param {HTMLElement} row @param {Person & Tally} rival */
  const fill = (row, rival) => {
    setText(row, "bdi", rival.name);
    setText(row, ".tag", tagOf(rival.id));
    showTally(row, rival);
  };
  setRows(find(panel, "tbody"), "rival", Object.entries(byID), fill, { sorted: true });
}

/** @param {HTMLElement} box @param {Tally} tally */
function showTally(box, tally) {
  for (const kind of /** @type {const} */ (["wins", "losses", "draws"]))
    setText(box, `.${kind}`, tally[kind]);
}
