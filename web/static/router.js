const base = new URL(document.baseURI);
const profile = new URLSearchParams(location.search).get("profile");
let onChange = () => {};

/** Whether this page plays as the browser's first player. */
export const isFirstProfile = !profile || profile === "1";

/** Returns the address of a screen for this same player. @param {string} path */
export function ownURL(path) {
  const url = new URL(path, base);
  if (profile) url.searchParams.set("profile", profile);
  return url.href;
}

/** Returns the address of a screen for passing on to others. @param {string} path */
export function sharedURL(path) {
  return new URL(path, base).href;
}

/** Returns the current screen's path below the base, such as "watch/k3X". */
export function currentPath() {
  return location.pathname.slice(base.pathname.length);
}

/** @param {string} path */
export function go(path) {
  if (path === currentPath()) return;
  history.pushState(null, "", ownURL(path));
  onChange();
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
  addEventListener("popstate", listener);
  addEventListener("click", (event) => {
    const path = event.target instanceof Element ? event.target.closest("a")?.dataset.to : undefined;
    if (path === undefined || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(path);
  });
}
