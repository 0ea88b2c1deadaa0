/** @import { Parts } from "../games/types.js" */
/** @import { HostedGame, Lobby, Screen } from "../types.js" */
import { hasPart, registry, titleOf } from "../games/registry.js";
import { joinQueue } from "../shell/queue.js";
import { setLink } from "../shell/router.js";
import { copyOf, find, setRows, setText } from "../ui/dom.js";
import { optionsOf } from "./options.js";
import { describeSeats, invitePlayers, playBots } from "./starting.js";

/** @typedef {Map<string, Parts["cover"] | undefined>} Covers By game. */

const TINTS = ["sky", "pink", "mint", "lilac"];

/**
 * Shows the tiles of the games with a screen of their own at once.
 * @param {Screen} screen @param {HTMLElement} page @param {Covers} covers
 * @returns {(lobby: Lobby) => void} Hides those that the server does not host, and adds one for each other game that can be drawn.
 */
export function startTiles(screen, page, covers) {
  /** @param {HTMLElement} element @param {string} game @param {string} caption @param {string} tint */
  function decorate(element, game, caption, tint) {
    const { tile } = registry.get(game) ?? {};
    element.style.setProperty("--tint", `var(--${tile?.tint ?? tint})`);
    setText(element, "strong", tile?.title ?? titleOf(game));
    setText(element, "small", tile?.caption ?? caption);
    covers.get(game)?.(find(element, ".art"), screen.signal, game);
  }

  /** @type {Map<string, HTMLElement>} */
  const links = new Map();
  for (const [game, { tile }] of registry) {
    if (!tile || !hasPart(game, "play")) continue;
    const link = find(page, ".games").appendChild(/** @type {HTMLAnchorElement} */ (copyOf("game")));
    link.classList.toggle("wide", Boolean(tile.wide));
    setLink(link, `play/${game}`);
    decorate(link, game, "", "");
    links.set(game, link);
  }

  return ({ games }) => {
    for (const [game, link] of links) link.hidden = !games[game]?.solo;
    const others = Object.entries(games).filter(
      ([game, { page }]) => !links.has(game) && (page || hasPart(game, "mount")),
    );
    setRows(find(page, ".more-games"), "other-game", others, (row, hosted, game) => {
      if (find(row, "strong").textContent) return;
      const tint = TINTS[others.findIndex(([name]) => name === game) % TINTS.length];
      decorate(row, game, hosted.seats ? describeSeats(hosted) : "For one player", tint);
      offerWaysIn(screen, row, game, hosted);
    });
  };
}

/** @param {Screen} screen @param {HTMLElement} tile @param {string} game @param {HostedGame} hosted */
function offerWaysIn(screen, tile, game, hosted) {
  const { solo, seats, min_seats, bots } = hosted;
  let busy = false;

  /** @param {string} selector @param {unknown} offered @param {() => Promise<unknown>} [begin] */
  function offer(selector, offered, begin) {
    const control = find(tile, selector);
    if (!offered) return control.remove();
    control.ariaLabel = `${control.textContent}: ${titleOf(game)}`;
    if (!begin) return;
    control.onclick = async () => {
      if (busy) return; // on a slow link, a second press would make a second room
      busy = true;
      await begin();
      busy = false;
    };
  }

  const invite = () => invitePlayers(screen, game, optionsOf(game));
  setLink(find(tile, ".alone", HTMLAnchorElement), `play/${game}`);
  offer(".alone", solo);
  offer(".make-room", min_seats, invite);
  offer(".make-invite", seats && !min_seats, invite);
  offer(".play-bots", min_seats && bots, () => playBots(screen, game, hosted, optionsOf(game)));
  offer(".find-match", seats && !(min_seats && bots), () => joinQueue(screen.server, game));
}
