import { copyOf, find, onGameKey, setText } from "../../ui/dom.js";
import { capitalized } from "./scene.js";
import { icon } from "./shapes.js";

/** @type {Record<string, string>} */
const LETTERS = { rock: "r", paper: "p", scissors: "s", lizard: "l", spock: "k" };

/**
 * A held key is one pick: by the time that it repeats, the next round may have begun.
 * @param {HTMLElement} page @param {string[]} shapes @param {AbortSignal} signal @param {(shape: string) => void} pick
 */
export function offerShapes(page, shapes, signal, pick) {
  for (const shape of shapes) {
    const button = find(page, ".picks").appendChild(copyOf("pick"));
    button.dataset.shape = shape;
    button.setAttribute("aria-keyshortcuts", LETTERS[shape]);
    button.prepend(icon(shape));
    setText(button, "span", capitalized(shape));
    setText(button, "kbd", LETTERS[shape]);
    button.onclick = () => pick(shape);
  }
  onGameKey(signal, (event) => {
    const key = shortcutOf(event);
    const shape = shapes.find((shape, i) => key === LETTERS[shape] || key === `${i + 1}`);
    if (shape && !event.repeat) pick(shape);
  });
}

/**
 * A Latin layout goes by its own letters. Other scripts, an input method ("Process") and a digit
 * row that types no digits, such as AZERTY's, go by the key's place.
 * @param {KeyboardEvent} event
 */
function shortcutOf({ key, code, shiftKey }) {
  const otherScript = key === "Process" || /[^\p{ASCII}\p{Script=Latin}]/u.test(key);
  const byPlace = code.startsWith("Digit") ? !shiftKey && !/[a-z\d]/i.test(key) : otherScript;
  return (byPlace ? code.replace(/^(Key|Digit)/, "") : key).toLowerCase();
}
