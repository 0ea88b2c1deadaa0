import { copyOf } from "../ui/dom.js";

/** How long a row shows that it has ended before it gives up its slot. */
const LINGER_MS = 5000;

/** @typedef {{key: string, row: HTMLElement, life: AbortController, timer: number}} Slot */

/**
 * A list in which no row ever moves, so that a click opens what it was aimed at. A row whose
 * entry has gone lingers, then leaves a gap for the next newcomer. Rows must be of one size.
 * @template T
 */
export class Slots {
  /** @type {(Slot | undefined)[]} */
  #slots = [];
  #list;
  #options;

  /**
   * @param {HTMLElement} list @param {AbortSignal} signal
   * @param {object} options
   * @param {string} options.template
   * @param {number} options.limit
   * @param {(row: HTMLElement, key: string, signal: AbortSignal, value: T) => void} options.open The signal aborts when the row goes.
   * @param {(row: HTMLElement, value: T | undefined) => void} options.fill Gets no value while the row lingers.
   * @param {() => void} options.onVacancy
   */
  constructor(list, signal, options) {
    this.#list = list;
    this.#options = options;
    signal.addEventListener("abort", () => {
      for (const slot of this.#taken()) this.#close(slot);
    });
  }

  /** The keys of the rows on show, lingering ones included. */
  get keys() {
    return this.#taken().map(({ key }) => key);
  }

  /** Newcomers get the free slots in the order given. @param {Map<string, T>} entries */
  show(entries) {
    const shown = new Set(this.keys);
    const newcomers = [...entries].filter(([key]) => !shown.has(key));
    for (const [key, value] of newcomers.slice(0, this.#options.limit - shown.size)) this.#admit(key, value);
    for (const slot of this.#taken()) {
      this.#options.fill(slot.row, entries.get(slot.key));
      if (entries.has(slot.key)) {
        clearTimeout(slot.timer);
        slot.timer = 0;
      } else if (!slot.timer) this.#linger(slot);
    }
  }

  #taken() {
    return this.#slots.filter((slot) => slot !== undefined);
  }

  /** @param {string} key @param {T} value */
  #admit(key, value) {
    const gap = this.#slots.indexOf(undefined);
    const slot = { key, row: copyOf(this.#options.template), life: new AbortController(), timer: 0 };
    if (gap < 0) this.#list.append(slot.row);
    else this.#list.children[gap].replaceWith(slot.row);
    this.#slots[gap < 0 ? this.#slots.length : gap] = slot;
    this.#options.open(slot.row, key, slot.life.signal, value);
  }

  /** @param {Slot} slot */
  #linger(slot) {
    slot.timer = setTimeout(() => {
      if (slot.row.matches(":hover, :focus-within")) this.#linger(slot);
      else this.#vacate(slot);
    }, LINGER_MS);
  }

  /** The row stays as an unseen spacer, even at the end: a list that shrank would scroll. @param {Slot} slot */
  #vacate(slot) {
    this.#close(slot);
    slot.row.classList.add("vacant");
    this.#slots[this.#slots.indexOf(slot)] = undefined;
    if (this.#taken().length === 0) {
      this.#slots = [];
      this.#list.replaceChildren();
    }
    this.#options.onVacancy();
  }

  /** @param {Slot} slot */
  #close(slot) {
    clearTimeout(slot.timer);
    slot.life.abort();
  }
}
