import AxeBuilder from "@axe-core/playwright";
import { expect, expectNoSidewaysScroll } from "./fixtures.js";

/** Holds what the page shows now to axe in both themes, to 44 px targets and to the window's width. */
export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveCSS("color-scheme", new RegExp(colorScheme));
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `axe in the ${colorScheme} theme`).toEqual([]);
  }
  expect(await page.evaluate(smallTargets), "targets under 44 px").toEqual([]);
  await expectNoSidewaysScroll(page);
}

function smallTargets() {
  return [...document.querySelectorAll("a[href], button, input, select, summary")]
    .map((control) => control.closest("label") ?? control)
    .filter((target) => target.checkVisibility({ visibilityProperty: true }))
    .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
    .map(({ offsetWidth, offsetHeight, outerHTML }) => `${offsetWidth}x${offsetHeight}: ${outerHTML}`);
}
