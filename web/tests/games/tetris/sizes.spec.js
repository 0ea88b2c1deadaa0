import { button, expect, PHONE, resize, test } from "../../support/fixtures.js";
import { start } from "../../support/tetris.js";

const WIDTHS = [320, 360, 568, 700, 701, 768, 915, 999, 1000, 1366];
const HEIGHTS = [180, 221, 245, 320, 500, 501, 568, 1024];

/** Names the parts that are off the screen, stick out of their panel, or cover one another. */
function layoutFaults(selector) {
  const parts = [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const screen = new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight);
  const box = (part) => part.getBoundingClientRect();
  const within = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const name = (part) => part.ariaLabel || part.className || part.tagName;
  const faults = document.documentElement.scrollWidth > screen.width ? ["the page scrolls sideways"] : [];
  if (parts.length === 0) faults.push("nothing shows");
  for (const part of parts) {
    const holder = part.parentElement.closest(".button, .panel");
    if (!within(box(part), screen)) faults.push(`${name(part)} is off the screen`);
    if (holder && !within(box(part), box(holder))) faults.push(`${name(part)} sticks out`);
  }
  const buttons = parts.filter((part) => part.matches(".button"));
  for (const [i, one] of buttons.entries()) {
    for (const other of buttons.slice(i + 1)) {
      if (overlap(box(one), box(other))) faults.push(`${name(one)} covers ${name(other)}`);
    }
  }
  return faults;
}

async function expectFitAtEverySize(page, selector, heights = HEIGHTS) {
  const faults = [];
  await page.evaluate(() => scrollTo(0, 0));
  for (const width of WIDTHS) {
    for (const height of heights) {
      await resize(page, { width, height });
      const found = await page.evaluate(layoutFaults, selector);
      faults.push(...found.map((fault) => `${width}x${height}: ${fault}`));
    }
  }
  expect(faults).toEqual([]);
}

test.describe("with fast gravity", () => {
  test.use({ tick: "10ms" });

  test("the board and its buttons fit every screen, in a game and in its replay", async ({ visit }) => {
    test.slow();
    const page = await visit("/play/tetris", { name: "W".repeat(24) });
    await button(page, "Start game").click();
    await expect(button(page, "New Game")).toBeVisible({ timeout: 30_000 });
    await expectFitAtEverySize(page, ".well canvas, .pad .button, .pad svg, .start, .to-replay");
    await page.getByRole("link", { name: "Watch the replay" }).click();
    await expect(page.locator(".replay")).toBeVisible();
    await expectFitAtEverySize(page, ".replay-board canvas");
    // On a lower screen the replay's buttons are a scroll away.
    await expectFitAtEverySize(page, ".deck > *", [320, 568]);
  });
});

test.describe("with gravity held", () => {
  test.use({ tick: "1h" });

  test("a swipe on the board scrolls the page before the game, and not during it", async ({ visit }) => {
    const page = await visit("/play/tetris", PHONE);
    const cdp = await page.context().newCDPSession(page);
    async function scrollBySwipe() {
      const touch = (type, ...touchPoints) => cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: 160, y: 400 });
      for (let y = 380; y > 200; y -= 20) await touch("touchMove", { x: 160, y });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const scrolled = await page.evaluate(() => scrollY);
      await touch("touchCancel");
      return scrolled;
    }
    await expect(button(page, "Start game")).toBeVisible();
    expect(await scrollBySwipe()).toBeGreaterThan(0);
    await start(page);
    await page.evaluate(() => scrollTo(0, 0));
    expect(await scrollBySwipe()).toBe(0);
  });
});
