import { PROFILE_KEY, pageProfile, pageURL } from "../connection/profile.js";
import { takesText } from "../ui/dom.js";
import { guardInput, interruptInput } from "./input.js";

/** Screens whose address is for passing on, and so must not make its reader a second player. A frame shows no address. */
const isShareable = (/** @type {string} */ path) => /^(replay|watch)\//.test(path) && top === self;

const base = new URL(document.baseURI);
const profile = pageProfile();
const historyState = { [PROFILE_KEY]: profile };
let onChange = () => {};

/** Whether this page plays as the browser's first player. */
export const isFirstProfile = !profile || profile === "1";

/** Returns the address of a screen for this same player. @param {string} path */
export function ownURL(path) {
  return pageURL(profile, path, base).href;
}

/** Returns the address of a screen for passing on to others. @param {string} path */
export function sharedURL(path) {
  return new URL(path, base).href;
}

/** Returns the current screen's path below the base, such as "watch/k3X". */
export function currentPath() {
  return location.pathname.slice(base.pathname.length);
}

/** Moves the profile from a shareable address to the tab's history, where a reload finds it. */
export function tidyAddress() {
  if (!isShareable(currentPath())) return;
  const url = new URL(location.href);
  url.searchParams.delete("profile");
  history.replaceState(historyState, "", url);
}

/**
 * Opens a screen. It takes no input that was under way, and a field that outlasts it keeps the focus.
 * With `replace`, Back skips the screen that it leaves. @param {string} path
 */
export function go(path, { replace = false } = {}) {
  if (path === currentPath()) return;
  const url = isShareable(path) ? sharedURL(path) : ownURL(path);
  history[replace ? "replaceState" : "pushState"](historyState, "", url);
  const focused = document.activeElement;
  interruptInput();
  onChange();
  if (focused instanceof HTMLElement && takesText(focused)) focused.focus({ preventScroll: true });
}

/** Points the `data-to` links under root at their screens. @param {ParentNode} root */
export function resolveLinks(root) {
  for (const link of root.querySelectorAll("a")) {
    if (link.dataset.to !== undefined) setLink(link, link.dataset.to);
  }
}

/** @param {HTMLAnchorElement} link @param {string} path */
export function setLink(link, path) {
  if (link.href === ownURL(path)) return;
  link.dataset.to = path;
  link.href = ownURL(path);
}

/** Calls the listener after each move to another screen. @param {() => void} listener */
export function onNavigate(listener) {
  onChange = listener;
  guardInput();
  addEventListener("popstate", listener);
  addEventListener("click", (event) => {
    const path = event.target instanceof Element ? event.target.closest("a")?.dataset.to : undefined;
    if (path === undefined || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(path);
  });
}
