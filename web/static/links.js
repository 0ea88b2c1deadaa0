import { find } from "./dom.js";

/** Returns the address of a screen for passing on to others. @param {string} path */
export function shareURL(path) {
  const publicURL = find(document, 'meta[name="public-url"]', HTMLMetaElement).content;
  return new URL(new URL(path, document.baseURI).pathname, publicURL || location.origin).href;
}

/** Whether an address leads each machine to itself. @param {string} address */
export function isLocalOnly(address) {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);
}
