import { copyOf, find, onGameKey, setText } from "./dom.js";
import { capitalized } from "./scene.js";
import { icon } from "./shapes.js";

/** @type {Record<string, string>} */
const LETTERS = { rock: "r", paper: "p", scissors: "s", lizard: "l", spock: "k" };
const DOUBLE_TAP_MS = 350;

/**
 * A double click, a double tap or a held key is one pick: by its second half, the next round may have begun.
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
  page.onkeydown = (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  };
  dropEchoes(page);
  onGameKey(signal, ({ key, repeat }) => {
    const shape = shapes.find((shape, i) => key.toLowerCase() === LETTERS[shape] || key === `${i + 1}`);
    if (shape && !repeat) pick(shape);
  });
}

/**
 * Drops a pick's second click, also when the match has ended and another button has come under it.
 * Not every touch screen counts its taps, so those are timed.
 * @param {HTMLElement} page
 */
function dropEchoes(page) {
  let byFinger = false;
  /** @type {{button: Element, at: number} | undefined} */
  let picked;
  page.addEventListener("pointerdown", ({ pointerType }) => {
    byFinger = pointerType !== "mouse";
  });
  /** @param {MouseEvent} event */
  const sift = (event) => {
    const button = /** @type {Element} */ (event.target).closest(".pick");
    if (event.detail === 0) return; // a key
    const sameSpot = picked && (button ? button === picked.button : !picked.button.checkVisibility());
    const quick = byFinger ? event.timeStamp - (picked?.at ?? 0) < DOUBLE_TAP_MS : event.detail === 2;
    if (sameSpot && quick) {
      event.stopPropagation();
      event.preventDefault();
    } else picked = button ? { button, at: event.timeStamp } : undefined;
  };
  page.addEventListener("click", sift, { capture: true });
}
