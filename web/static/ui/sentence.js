// Our sentences hold players' names, each marked by `isolate`. These put such a sentence to use.

import { isolate } from "./names.js";

const NAME = /\u2068(.*?)\u2069/gu;

/** Returns the sentence for a screen reader, which lays nothing out. @param {string} sentence */
export function spoken(sentence) {
  return sentence.replace(NAME, "$1");
}

/** Like setText, with each name in a <bdi>. @param {HTMLElement} element @param {string} sentence */
export function setSentence(element, sentence) {
  if (element.textContent === spoken(sentence)) return;
  const bdi = (/** @type {string} */ textContent) =>
    Object.assign(document.createElement("bdi"), { textContent });
  element.replaceChildren(...sentence.split(NAME).map((part, i) => (i % 2 ? bdi(part) : part)));
}

/** Cuts the names short until the sentence fits, and spares our words. @param {string} sentence @param {(text: string) => boolean} fits */
export function shortened(sentence, fits) {
  let text = sentence;
  for (let length = 23; length > 0 && !fits(text); length--) {
    text = sentence.replace(NAME, (_, name) => isolate(cut(name, length)));
  }
  return text;
}

/** @param {string} name @param {number} length In characters as a reader counts them. */
function cut(name, length) {
  const characters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  return characters.length > length ? `${characters.slice(0, length).join("").trimEnd()}…` : name;
}
