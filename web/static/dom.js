/**
 * Returns the element that the page's markup promises.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @param {new () => T} [type] @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (element);
}

/** Returns a fresh copy of a template in index.html. @param {string} id */
export function copyOf(id) {
  const { content } = find(document, `template#${id}`, HTMLTemplateElement);
  return document.importNode(find(content, "*"), true);
}

/**
 * Sets an element's text, leaving it alone if unchanged so that live regions do not repeat themselves.
 * @param {ParentNode} root @param {string} selector @param {string | number} text
 */
export function setText(root, selector, text) {
  const element = find(root, selector);
  if (element.textContent !== `${text}`) element.textContent = `${text}`;
}

/** @param {ParentNode} root @param {string} selector @param {unknown} shown */
export function setShown(root, selector, shown) {
  find(root, selector).toggleAttribute("hidden", !shown);
}

/**
 * Makes a list show the given entries. Rows stay where they are, and new ones go last,
 * so that nothing loses focus or moves from under a finger when the list changes.
 * @template T
 * @param {HTMLElement} list @param {string} template @param {[string, T][]} entries
 * @param {(row: HTMLElement, value: T, key: string) => void} fill
 */
export function setRows(list, template, entries, fill) {
  const rows = /** @type {HTMLElement[]} */ ([...list.children]);
  const stale = new Map(rows.map((row) => [row.dataset.key, row]));
  for (const [key, value] of entries) {
    const row = stale.get(key) ?? list.appendChild(copyOf(template));
    if (!stale.delete(key)) row.dataset.key = key;
    fill(row, value, key);
  }
  for (const row of stale.values()) row.remove();
}

/**
 * Passes on the keys meant for a game: not typing, not the browser's shortcuts, not under a dialog.
 * @param {AbortSignal} signal @param {(event: KeyboardEvent) => void} listener
 */
export function onGameKey(signal, listener) {
  /** @param {KeyboardEvent} event */
  const filter = (event) => {
    const elsewhere = event.target instanceof Element && event.target.closest("input, dialog[open]");
    if (!elsewhere && !event.altKey && !event.ctrlKey && !event.metaKey) listener(event);
  };
  addEventListener("keydown", filter, { signal });
}

/** Gives an element the focus that a hidden button dropped. @param {HTMLElement} element */
export function offerFocus(element) {
  const dropped = document.activeElement?.matches("body, main, [hidden], [hidden] *");
  if (dropped) element.focus({ preventScroll: true });
}
