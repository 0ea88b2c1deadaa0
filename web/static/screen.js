/** @import { Challenge, Lobby, Screen } from "./types.js" */
/** @import { OnView } from "./throwdown.js" */
import { copyOf } from "./dom.js";
import { complain, setTitle } from "./notices.js";
import { resolveLinks } from "./router.js";

/** Fills the screen from a template. @param {Screen} screen @param {string} template @param {string} title */
export function mount({ root }, template, title) {
  const page = copyOf(template);
  resolveLinks(page);
  root.replaceChildren(page);
  setTitle(title);
  return page;
}

/** Watches a topic for as long as the screen shows. @param {Screen} screen @param {string} topic @param {OnView} onView */
export function follow({ server, signal }, topic, onView) {
  signal.addEventListener("abort", server.watch(topic, onView, complain).stop);
}

/** @type {Record<string, string>} */
const TITLES = { rpsls: "Rock Paper Scissors Lizard Spock", rps: "Rock Paper Scissors", tetris: "Tetris" };

/** @param {string} game */
export function titleOf(game) {
  return TITLES[game] ?? game;
}

/** Makes titleOf know every game that the server hosts. @param {Lobby["games"]} games */
export function learnTitles(games) {
  for (const [game, { title }] of Object.entries(games)) TITLES[game] ??= title;
}

/** @param {Pick<Challenge, "game" | "options">} challenge */
export function termsOf({ game, options }) {
  return titleOf(game) + (options.first_to ? `, first to ${options.first_to}` : "");
}
