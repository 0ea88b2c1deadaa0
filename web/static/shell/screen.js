/** @import { Challenge, Screen } from "../types.js" */
/** @import { OnView } from "../throwdown.js" */
import { hostedGame, titleOf } from "../games/registry.js";
import { copyOf } from "../ui/dom.js";
import { setTitle, showError } from "./notices.js";
import { resolveLinks } from "./router.js";

/** Fills the screen from a template. @param {Screen} screen @param {string} template @param {string} title */
export function mount({ root }, template, title) {
  const page = copyOf(template);
  resolveLinks(page);
  root.replaceChildren(page);
  setTitle(title);
  return page;
}

/** Watches a topic for as long as the screen shows. @param {Screen} screen @param {string} topic @param {OnView<any>} onView */
export function follow({ server, signal }, topic, onView) {
  signal.addEventListener("abort", server.watch(topic, onView, showError).stop);
}

/**
 * Such as "Snake, Speed: Fast". It leaves out options that are as usual.
 * @param {Pick<Challenge, "game" | "options">} challenge @param {string} [title] In place of the game's.
 */
export function termsOf({ game, options: { first_to, ...others } }, title = titleOf(game)) {
  const terms = [title, first_to && `first to ${first_to}`];
  for (const [name, value] of Object.entries(others)) {
    const option = hostedGame(game)?.options?.[name];
    if (!option || value === option.default) continue;
    terms.push(`${option.title ?? name}: ${option.choices?.[value - option.min] ?? value}`);
  }
  return terms.filter(Boolean).join(", ");
}
