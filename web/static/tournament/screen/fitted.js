import { find, setText } from "../../ui/dom.js";

/**
 * Sets an element's text, and tells its parent's styles the length as --letters, so that a long text can be smaller.
 * @param {HTMLElement} root @param {string} selector @param {string} text
 */
export function setFitted(root, selector, text) {
  setText(root, selector, text);
  const letters = [...new Intl.Segmenter().segment(text)].length;
  find(root, selector).parentElement?.style.setProperty("--letters", `${letters}`);
}
