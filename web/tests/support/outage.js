import { expect } from "./fixtures.js";

export const banner = (page) => page.locator("#link-status span");

export async function expectReconnecting(...pages) {
  for (const page of pages) await expect(banner(page)).toContainText("Reconnecting", { timeout: 10_000 });
}

/** Marks the pages, and returns a check that they are connected again without having been reloaded. */
export async function markPages(...pages) {
  for (const page of pages) await page.evaluate(() => Object.assign(window, { marked: true }));
  return async () => {
    for (const page of pages) {
      await expect(banner(page)).toBeHidden({ timeout: 20_000 });
      expect(await page.evaluate(() => window.marked)).toBe(true);
    }
  };
}
