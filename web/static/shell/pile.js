import { find } from "../ui/dom.js";

/** How long a slot stays empty, so that a press meant for the card that left it reaches no other. */
const HOLD_MS = 1000;

/**
 * Gives each card of the inbox a slot, which it keeps while others come and go. A free slot goes
 * to a new card, or to one that is out of view. The styles lay cards out by the properties that layOut sets.
 */
export function startPile() {
  const inbox = find(document, ".inbox");
  /** A card that has left stays here while its slot is held. @type {(HTMLElement | undefined)[]} */
  let slots = [];
  /** @type {HTMLElement[]} */
  let cards = [];
  /** A slot stays as tall as its tallest card, since names and fonts make cards differ. @type {number[]} */
  let heights = [];

  function update() {
    const before = cards;
    cards = /** @type {HTMLElement[]} */ ([...inbox.querySelectorAll(".card:not([hidden])")]);
    if (cards.length === 0) [slots, heights] = [[], []];
    for (const card of before) if (!cards.includes(card)) setTimeout(release, HOLD_MS, card);
    for (const card of cards) if (!slots.includes(card)) slots[firstFree()] = card;
    layOut();
  }

  /** @param {HTMLElement} gone */
  function release(gone) {
    if (cards.includes(gone)) return;
    slots = slots.map((card) => (card === gone ? undefined : card));
    for (const [slot, card] of slots.entries()) {
      if (!card || !cards.includes(card) || slot < firstFree() || isInView(card, inbox)) continue;
      slots[firstFree()] = card;
      slots[slot] = undefined;
    }
    layOut();
  }

  const firstFree = () => [...slots, undefined].indexOf(undefined);

  function layOut() {
    let next = 0;
    for (const [slot, card] of slots.entries()) {
      if (!card || !cards.includes(card)) continue;
      const gapsHeight = heights.slice(next, slot).reduce((sum, height) => sum + height, 0);
      card.style.setProperty("--slot", `${slot}`);
      card.style.setProperty("--slot-height", `${heights[slot] ?? 0}px`);
      card.style.setProperty("--gaps", `${slot - next}`);
      card.style.setProperty("--gaps-height", `${gapsHeight}px`);
      heights[slot] = card.getBoundingClientRect().height;
      next = slot + 1;
    }
    inbox.classList.toggle("has-free-slot", firstFree() < next);
  }

  new MutationObserver(update).observe(inbox, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden"],
  });
}

/** Whether the middle of a card shows. @param {HTMLElement} card @param {HTMLElement} inbox */
function isInView(card, inbox) {
  const { x, y, width, height } = card.getBoundingClientRect();
  const { left, right, top, bottom } = inbox.getBoundingClientRect();
  const [across, down] = [x + width / 2, y + height / 2];
  return left < across && across < right && top < down && down < bottom;
}
