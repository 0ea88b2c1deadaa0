/** @import { Lobby, Me, Player, Screen } from "../types.js" */
/** @import { RequestError } from "../throwdown.js" */

import { showError } from "../shell/notices.js";
import { find, setRows, setShown, setText } from "../ui/dom.js";
import { tag, tagsAmong } from "../ui/names.js";
import { optionsOf } from "./options.js";
import { fillRow } from "./rows.js";

/** The most players, and the most rooms, that the lobby lists. */
export const LOBBY_LIMIT = 50;

/**
 * Runs the list of who is online. The lobby names only some of them, so a search asks the server.
 * @param {Screen} screen @param {HTMLElement} panel
 * @returns {(lobby: Lobby, me: Me, game: string) => void} Shows the list, for challenges to that game.
 */
export function startPlayers({ server }, panel) {
  const search = find(panel, "input", HTMLInputElement);
  /** @type {{lobby: Lobby, me: Me, game: string} | undefined} */
  let latest;
  let searches = 0;

  async function refresh() {
    const turn = ++searches;
    const name = search.value.trim();
    try {
      const answer = name ? await server.request("find", { name }) : undefined;
      if (turn === searches) render(answer && (answer.players ?? {}), answer?.more);
    } catch (error) {
      if (turn === searches) setText(panel, ".found", /** @type {RequestError} */ (error).message);
    }
  }

  /** @param {Record<string, Player>} [found] @param {boolean} [more] Whether the search left some out. */
  function render(found, more) {
    if (!latest) return;
    const { lobby, me, game } = latest;
    const others = Object.entries(found ?? lobby.players).filter(([id]) => id !== me.id);
    const { seats = 0, min_seats = seats } = lobby.games[game] ?? {};
    const tagOf = tagsAmong({ ...lobby.players, ...found, [me.id]: me });
    setText(panel, ".count", `${Math.max(lobby.online, 1)} online`);
    setText(panel, ".you bdi", me.name);
    setText(panel, ".you .tag", tag(me.id));
    setText(panel, ".found", found ? describeFinds(others.length, more) : describeList(lobby));
    setShown(panel, ".empty", !found && others.length === 0);
    setRows(find(panel, "ul"), "player", others, (row, { name, busy, bot }, id) => {
      fillRow(row, id, name, [tagOf(id), bot && "Bot", busy && "In a match"].filter(Boolean).join(" · "));
      const button = find(row, "button");
      button.hidden = seats < 2 || min_seats > 2;
      button.ariaLabel = `Challenge ${name} ${tagOf(id)}`.trim();
      button.onclick = () =>
        server.request("challenge", { to: id, game, options: optionsOf(game) }).catch(showError);
    });
  }

  search.oninput = refresh;
  return (lobby, me, game) => {
    latest = { lobby, me, game };
    refresh();
  };
}

/** @param {Lobby} lobby */
function describeList({ online, players }) {
  const listed = Object.keys(players).length;
  const cut = listed >= LOBBY_LIMIT && online > listed;
  return cut ? `Only ${listed} of those online are listed. Search to find the others.` : "";
}

/** @param {number} count @param {boolean} [more] */
function describeFinds(count, more) {
  if (more) return `Only the first ${count} are shown. Type more of the name.`;
  if (count === 0) return "Nobody else online has that in their name.";
  return count === 1 ? "1 player found" : `${count} players found`;
}
