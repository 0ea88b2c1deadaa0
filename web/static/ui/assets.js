import { find } from "./dom.js";

/** The folder of this release's files. Its name changes whenever one of them does. */
export const BUNDLE = new URL(
  find(document, 'meta[name="bundle"]', HTMLMetaElement).content,
  document.baseURI,
).href;
const SOURCES = new URL("..", import.meta.url).href;

/** By address. @type {Map<string, Promise<unknown>>} */
const requested = new Map();

/**
 * Resolves with a module once its style sheets (.css) and templates (.html) are in the page. They load beside it, each once.
 * @template Module
 * @param {Promise<Module>} module @param {string} base What the paths are relative to. @param {string[]} paths
 * @returns {Promise<Module>}
 */
export async function withAssets(module, base, ...paths) {
  const assets = paths.map((path) => {
    const href = BUNDLE + new URL(path, base).href.slice(SOURCES.length);
    if (!requested.has(href))
      requested.set(href, href.endsWith(".css") ? addStyles(href) : addTemplates(href));
    return requested.get(href);
  });
  await Promise.all([module, ...assets]);
  return module;
}

/** @param {string} href */
function addStyles(href) {
  return new Promise((onload, onerror) => {
    const link = document.createElement("link");
    document.head.append(Object.assign(link, { rel: "stylesheet", href, onload, onerror }));
  });
}

/** @param {string} href */
async function addTemplates(href) {
  const response = await fetch(href);
  if (!response.ok) throw new Error(`${href} answered ${response.status}.`);
  document.body.insertAdjacentHTML("beforeend", await response.text());
}
