import { gzipSync } from "node:zlib";
import { button, expect, test } from "./support/fixtures.js";
import { heading, invite, link, SIZES } from "./support/lobby.js";

const BUDGET_BYTES = 60_000;

for (const [size, device] of SIZES) {
  test(`back, forward and reload keep to each screen's URL (${size})`, async ({ visit }) => {
    const ada = await visit("/?profile=2", device);
    const steps = [];
    async function arrive(url, part) {
      await expect(ada).toHaveURL(url);
      await expect(ada.locator(part)).toBeVisible();
    }
    async function step(target, ...screen) {
      await target.click();
      await arrive(...screen);
      steps.push(screen);
    }
    await step(button(ada, "Invite a friend"), /\/join\/.+\?profile=2$/, ".join input");
    await step(link(ada, "Go to the lobby"), "/?profile=2", ".games");
    await step(ada.locator(".game.blocks"), "/play/tetris?profile=2", ".tetris");
    await step(link(ada, "Lobby"), "/?profile=2", ".games");
    await step(link(ada, "See the wall of live games"), "/watch?profile=2", "main h1:not(.dead-end *)");
    for (const screen of steps.slice(0, -1).reverse()) {
      await ada.goBack();
      await arrive(...screen);
    }
    await ada.reload();
    await expect(heading(ada)).toHaveText("Invite a friend");
    for (const screen of steps.slice(1)) {
      await ada.goForward();
      await arrive(...screen);
    }
  });

  test(`the theme follows the system until switched, and is set before the page has a body (${size})`, async ({
    visit,
  }) => {
    const ada = await visit("/", { colorScheme: "dark", ...device });
    const toggle = button(ada, "Dark theme");
    const picture = () => ada.locator(".art canvas").evaluate((canvas) => canvas.toDataURL());
    await expect(toggle).toHaveAttribute("aria-pressed", "true");
    const other = await ada.context().newPage();
    await other.goto("/");
    const darkPicture = await picture();
    await toggle.press("Enter");
    for (const page of [ada, other]) await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
    await expect.poll(picture).not.toBe(darkPicture);

    await ada.addInitScript(() => {
      new MutationObserver(() => {
        if (document.body) window.firstTheme ??= `${document.documentElement.dataset.theme}`;
      }).observe(document, { childList: true, subtree: true });
    });
    await ada.reload();
    expect(await ada.evaluate(() => window.firstTheme)).toBe("light");
    await expect(toggle).toHaveAttribute("aria-pressed", "false");
  });
}

test("each screen's first load fits the budget, and asks no other site", async ({ visit, server }) => {
  const address = await invite(await visit("/"));
  for (const path of ["/", address, "/play/rpsls", "/play/tetris", "/watch"]) {
    const requests = [];
    const page = await visit(path, { before: (page) => page.on("request", (sent) => requests.push(sent)) });
    await expect(heading(page)).toBeAttached();
    expect(requests.map((sent) => sent.url()).filter((url) => !url.startsWith(`${server}/`))).toEqual([]);
    let bytes = 300 * requests.length; // what Resource Timing allows for each response's headers
    for (const sent of requests) bytes += gzipSync(await (await sent.response()).body(), { level: 9 }).length;
    test.info().annotations.push({ type: path, description: `${bytes} bytes, ${requests.length} requests` });
    expect.soft(bytes, path).toBeLessThan(BUDGET_BYTES);
  }
});

test("an idle lobby draws nothing", async ({ visit }) => {
  const ada = await visit("/");
  await button(ada, "Quick match").click();
  await expect(ada.locator("#queue")).toBeVisible();
  const activity = await ada.evaluate(async () => {
    const nextFrame = requestAnimationFrame.bind(window);
    await Promise.all(document.getAnimations().map(({ finished }) => finished));
    let asked = 0;
    window.requestAnimationFrame = () => ++asked;
    for (let frame = 0; frame < 30; frame++) await new Promise(nextFrame);
    return asked + document.getAnimations().length;
  });
  expect(activity).toBe(0);
});
