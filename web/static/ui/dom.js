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

/** Returns a fresh copy of one of the page's templates. @param {string} id */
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

/** @type {WeakMap<Element, number>} */
const rowMoves = new WeakMap();

/**
 * Makes a list show the given entries. Rows keep their order and new ones go last, so that little
 * moves when the list changes. A `sorted` list takes the order of the entries instead.
 * @template T
 * @param {HTMLElement} list @param {string} template @param {[string, T][]} entries
 * @param {(row: HTMLElement, value: T, key: string) => void} fill
 */
export function setRows(list, template, entries, fill, { sorted = false } = {}) {
  const before = /** @type {HTMLElement[]} */ ([...list.children]);
  const rows = new Map(before.map((row) => [row.dataset.key, row]));
  const keys = new Set(entries.map(([key]) => key));
  const gone = before.filter((row) => !keys.has(row.dataset.key ?? ""));
  const reordered = sorted && before.some((row, i) => row.dataset.key !== entries[i]?.[0]);
  if (reordered || gone.length > 0) noteMoves(before);
  for (const row of gone) row.remove();
  for (const [index, [key, value]] of entries.entries()) {
    const row = rows.get(key) ?? list.appendChild(copyOf(template));
    if (!rows.has(key)) row.dataset.key = key;
    if (sorted && list.children[index] !== row) list.children[index].before(row);
    fill(row, value, key);
  }
}

/** Notes which rows the change that is under way will have moved. @param {HTMLElement[]} rows */
async function noteMoves(rows) {
  const placeOf = (/** @type {HTMLElement} */ row) => {
    const { x, y } = row.getBoundingClientRect();
    return `${x} ${y}`;
  };
  const places = rows.map(placeOf);
  await new Promise(requestAnimationFrame);
  for (const [i, row] of rows.entries()) if (placeOf(row) !== places[i]) rowMoves.set(row, performance.now());
}

/** Returns when setRows last moved the row that holds an element. @param {Element} element */
export function rowMovedAt(element) {
  return rowMoves.get(element.closest("[data-key]") ?? element) ?? -Infinity;
}

/** Whether keys write text there. A read-only field, a slider or a select takes none. @param {EventTarget | null} target */
export function takesText(target) {
  return target instanceof Element && target.matches(":read-write:not([type=range], [type=radio])");
}

/**
 * Passes on the keys meant for a game: not typing, not the browser's shortcuts, not under a dialog.
 * @param {AbortSignal} signal @param {(event: KeyboardEvent) => void} listener
 */
export function onGameKey(signal, listener) {
  /** @param {KeyboardEvent} event */
  const filter = (event) => {
    const elsewhere = takesText(event.target) || document.querySelector("dialog[open]");
    if (!elsewhere && !event.altKey && !event.ctrlKey && !event.metaKey) listener(event);
  };
  addEventListener("keydown", filter, { signal });
}

/** Gives an element the focus that a hidden button dropped. @param {HTMLElement} element */
export function offerFocus(element) {
  const dropped = document.activeElement?.matches("body, main, [hidden], [hidden] *");
  if (dropped) element.focus({ preventScroll: true });
}

/** Has a dialog ask before an action that cannot be taken back. @param {HTMLDialogElement} dialog @param {() => void} action */
export function confirmWith(dialog, action) {
  find(dialog, ".stay").onclick = () => dialog.close();
  find(dialog, ".confirm").onclick = () => {
    dialog.close();
    action();
  };
}

/** Selects a field's text when it takes the focus. A second click places the caret. @param {HTMLInputElement} field */
export function selectOnFocus(field) {
  field.onfocus = () => field.select();
  // WebKit would put the caret in the selection's place.
  field.onmousedown = (event) => {
    if (document.activeElement === field) return;
    event.preventDefault();
    field.focus();
  };
}
