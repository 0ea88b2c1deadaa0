/** @import { Lobby, Me, Player, Screen } from "./types.js" */
/** @import { RequestError } from "./throwdown.js" */
import { find, setRows, setShown, setText } from "./dom.js";
import { tag, tagsAmong } from "./names.js";
import { complain } from "./notices.js";
import { fillRow } from "./rows.js";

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
      const found = name ? ((await server.request("find", { name })).players ?? {}) : undefined;
      if (turn === searches) render(found);
    } catch (error) {
      if (turn === searches) setText(panel, ".found", /** @type {RequestError} */ (error).message);
    }
  }

  /** @param {Record<string, Player>} [found] */
  function render(found) {
    if (!latest) return;
    const { lobby, me, game } = latest;
    const others = Object.entries(found ?? lobby.players).filter(([id]) => id !== me.id);
    const tagOf = tagsAmong({ ...lobby.players, ...found, [me.id]: me });
    setText(panel, ".count", `${Math.max(lobby.online, 1)} online`);
    setText(panel, ".you bdi", me.name);
    setText(panel, ".you .tag", tag(me.id));
    setText(panel, ".found", found ? describeFinds(others.length) : "");
    setShown(panel, ".empty", !found && others.length === 0);
    setRows(find(panel, "ul"), "player", others, (row, { name, busy, bot }, id) => {
      fillRow(row, id, name, [tagOf(id), bot && "Bot", busy && "In a match"].filter(Boolean).join(" · "));
      const button = find(row, "button");
      button.hidden = lobby.games[game]?.seats !== 2;
      button.ariaLabel = `Challenge ${name} ${tagOf(id)}`.trim();
      button.onclick = () => server.request("challenge", { to: id, game }).catch(complain);
    });
  }

  search.oninput = refresh;
  return (lobby, me, game) => {
    latest = { lobby, me, game };
    refresh();
  };
}

/** @param {number} count */
function describeFinds(count) {
  if (count === 0) return "Nobody else online has a name that begins so.";
  return count === 1 ? "1 player found" : `${count} players found`;
}
