import { framerSettings } from "../connection/frame.js";
import { find, selectOnFocus } from "../ui/dom.js";
import { toast } from "./notices.js";

/** Returns the address of a screen for passing on, which the site around a frame may have as its own. @param {string} path */
export function shareURL(path) {
  const { links } = framerSettings();
  return links ? links + path : publicURL(path);
}

/** Returns the server's own address of a screen, which is where its QR codes lead. @param {string} path */
export function publicURL(path) {
  const origin = find(document, 'meta[name="public-url"]', HTMLMetaElement).content;
  return new URL(new URL(path, document.baseURI).pathname, origin || location.origin).href;
}

/**
 * Puts a screen's address for passing on in a field, and makes a button copy it.
 * @param {HTMLInputElement} field @param {string} path @param {HTMLElement} [button]
 */
export function offerLink(field, path, button) {
  field.value = shareURL(path);
  offerCopy(field, button);
}

/** Makes a field's link easy to copy. @param {HTMLInputElement} field @param {HTMLElement} [button] */
export function offerCopy(field, button) {
  selectOnFocus(field);
  if (!button) return;
  button.onclick = () => {
    field.select();
    // navigator.clipboard does not exist on plain HTTP off localhost.
    if (!document.execCommand("copy")) return toast("The link is selected. Copy it from there.");
    button.focus();
    toast("Link copied.");
  };
}

/** Whether an address leads each machine to itself. @param {string} address */
export function isLocalOnly(address) {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);
}
