// What a browser does to a page: it caches it, freezes it, quits, and blocks its data.

import { expectAccessible } from "../support/a11y.js";
import { test } from "../support/browser.js";
import { expectScores, playRound, prompt, startMatch } from "../support/duel.js";
import { button, expect, LAN_HOST, nameField, rename, resize } from "../support/fixtures.js";
import { link } from "../support/lobby.js";
import { start } from "../support/tetris.js";

const absence = (page) => page.locator(".far .note");

/** Returns Ada, and Bo in a browser of his own, who leads their match by 1 to 0. */
async function leadByOne(visit, launch) {
  const ada = await visit("/", { name: "Ada" });
  const bo = await launch("/");
  await rename(bo, "Bo");
  await button(ada, "Challenge Bo").click();
  await button(bo, "Accept").click();
  await playRound(1, [ada, "Rock"], [bo, "Paper"]);
  await expectScores(bo, 1, 0, 0);
  return [ada, bo];
}

test("a player who quits the browser in mid-match opens the link again, and plays on", async ({
  visit,
  launch,
}) => {
  const [ada, before] = await leadByOne(visit, launch);
  const address = before.url();
  await before.context().close();
  await expect(absence(ada)).toContainText("Away");

  const bo = await launch(address);
  await expect(nameField(bo)).toHaveValue("Bo");
  await expectScores(bo, 1, 0, 0);
  await expect(absence(ada)).toBeEmpty();
  await playRound(2, [ada, "Rock"], [bo, "Spock"]);
  await expectScores(bo, 2, 0, 0);
});

test("a page that is kept for Back is away at once, and Back resumes it", async ({
  visit,
  launch,
  server,
}) => {
  const [ada, bo] = await leadByOne(visit, launch);
  const devtools = await bo.context().newCDPSession(bo);
  // Playwright loses its hold on a page that comes out of the cache.
  const run = async (expression) => (await devtools.send("Runtime.evaluate", { expression })).result.value;
  await run(`addEventListener("pageshow", ({ persisted }) => (window.cached = persisted))`);
  await bo.goto(`${server.replace("127.0.0.1", LAN_HOST)}/healthz`);
  await expect(absence(ada)).toContainText("Away: forfeits in");

  await run("history.back()");
  await expect(absence(ada)).toBeEmpty();
  expect(await run("window.cached")).toBe(true);
  await expect.poll(() => run("document.body.dataset.link")).toBe("online");
  await run(`document.querySelector("[data-shape=spock]").click()`);
  await button(ada, "Rock").click();
  await expectScores(ada, 0, 0, 2);
});

test("a frozen page is away at once, and plays on when it thaws", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  // Playwright keeps every page visible, and Chromium freezes only hidden ones.
  const tell = (type) => bo.evaluate((type) => document.dispatchEvent(new Event(type)), type);
  await tell("freeze");
  await expect(absence(ada)).toContainText("Away: forfeits in");
  await tell("resume");
  await expect(absence(ada)).toBeEmpty();
  await playRound(1, [ada, "Rock"], [bo, "Paper"]);
  await expectScores(bo, 1, 0, 0);
});

test("with cookies and site data blocked, solo games play and the page says what is lost", async ({
  launch,
}) => {
  const page = await launch("/play/rpsls", { profile: { default_content_setting_values: { cookies: 2 } } });
  const warning = page.locator(".card", { hasText: "Cookies are blocked." });
  await expect(warning).toContainText("loses your name, scores and matches");
  const desktop = page.viewportSize();
  await resize(page, { width: 320, height: 568 });
  const [card, masthead] = [await warning.boundingBox(), await page.locator(".masthead").boundingBox()];
  expect(card.y + card.height).toBeLessThanOrEqual(masthead.height);
  await resize(page, desktop);
  await playRound(1, [page, "Rock"]);
  await expect(prompt(page)).toHaveText("Round 2: pick your shape");
  await expectAccessible(page);
  await button(page, "Dark theme").click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await button(page, "Dismiss").click();
  await expect(warning).toBeHidden();

  await link(page, "Lobby").click();
  await button(page, "Quick match").click();
  await expect(page.locator("#queue")).toBeVisible();
  await link(page, "Tetris").click();
  await start(page);
});
