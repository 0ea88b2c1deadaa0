/** @import { Game, Parts } from "./types.js" */
/** @import { Connection } from "../throwdown.js" */
/** @import { HostedGame, Lobby } from "../types.js" */
import { battle } from "./battle/game.js";
import { rps, rpsls } from "./rpsls/game.js";
import { tetris } from "./tetris/game.js";

/** The games that this client can draw, by the server's names, in the lobby's order. @type {Map<string, Game>} */
export const registry = new Map(Object.entries({ rpsls, tetris, rps, battle }));

/** Names the games that have a part. @param {keyof Parts} part */
export function gamesWith(part) {
  return [...registry.keys()].filter((game) => hasPart(game, part));
}

/**
 * Loads a part of a game. It resolves with nothing if the game or the part is unknown.
 * @template {keyof Parts} Part
 * @param {string} game @param {Part} part @returns {Promise<Parts[Part] | undefined>}
 */
export async function loadPart(game, part) {
  const module = await registry.get(game)?.load[part]?.();
  return module?.[part];
}

/** @type {Lobby["games"] | undefined} */
let hosted;

/** Takes in what the server says of its games. Their drawing modules join our own in the registry. @param {Lobby["games"]} games */
export function learnGames(games) {
  hosted = games;
  for (const [name, { title, module }] of Object.entries(games)) {
    if (!module) continue;
    const own = registry.get(name);
    const mount = () => import(new URL(`games/${name}.js`, document.baseURI).href);
    registry.set(name, { title, ...own, load: { mount, ...own?.load } });
  }
}

/** Resolves once the server's games are known. @param {Connection} server @returns {Promise<void>} */
export function discoverGames(server) {
  return new Promise((resolve) => {
    if (hosted) return resolve();
    const lobby = server.watch("lobby", (/** @type {Lobby} */ { games }) => {
      lobby.stop();
      learnGames(games);
      resolve();
    });
  });
}

/**
 * Like loadPart, but it asks the server about a part that the registry lacks.
 * @template {keyof Parts} Part
 * @param {Connection} server @param {string} game @param {Part} part
 */
export async function findPart(server, game, part) {
  if (!hasPart(game, part)) await discoverGames(server);
  return loadPart(game, part);
}

/** @param {string} game @param {keyof Parts} part */
export function hasPart(game, part) {
  return Boolean(registry.get(game)?.load[part]);
}

/** @param {string} game @returns {HostedGame | undefined} */
export function hostedGame(game) {
  return hosted?.[game];
}

/** @param {string} game */
export function titleOf(game) {
  return registry.get(game)?.title ?? hosted?.[game]?.title ?? game;
}
