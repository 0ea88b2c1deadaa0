import { expectAccessible } from "./support/a11y.js";
import { prompt } from "./support/duel.js";
import { button, expect, test } from "./support/fixtures.js";
import { link, rewriting, SIZES } from "./support/lobby.js";

const looking = (page) => page.locator("#queue");

for (const [size, device] of SIZES) {
  test.describe(size, () => {
    test.use({ outages: true, delay: 30 });

    test("a quick match outlasts a reload and a restart of the server", async ({ visit, relay, daemon }) => {
      const ada = await visit(relay.url, device);
      await button(ada, "Quick match").press("Enter");
      await expect(ada.locator("#announcer")).toHaveText("Looking for an opponent.");
      await ada.reload();
      await expect(looking(ada)).toBeVisible();
      await daemon.stop("SIGTERM");
      await expect(ada.getByText("Reconnecting…")).toBeVisible();
      await daemon.start();
      const bo = await visit("/", device);
      await button(bo, "Quick match").click();
      for (const page of [ada, bo]) await expect(prompt(page)).toHaveText("Round 1: pick your shape");
      await ada.reload();
      await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
      await expect(looking(ada)).toBeHidden();
    });
  });

  test(`search finds players in any letter case, and namesakes are told apart (${size})`, async ({
    visit,
  }) => {
    const ada = await visit("/", { name: "Ada", ...device });
    const [first, second] = [await visit("/", { name: "Bo" }), await visit("/", { name: "Bo" })];
    const tag = await second.locator(".you .tag").textContent();
    const search = ada.getByLabel("Find a player");
    await search.fill("zed");
    await expect(ada.locator(".found")).toHaveText("Nobody else online has a name that begins so.");
    await expect(ada.locator(".online li")).toHaveCount(0);
    await search.fill(" bO ");
    await expect(ada.locator(".found")).toHaveText("2 players found");
    await button(ada, `Challenge Bo ${tag}`).press("Enter");
    await expect(second.locator("#announcer")).toHaveText("Ada challenges you.");
    await expect(button(first, "Accept")).toBeHidden();
    await button(second, `Challenge Ada`).click();
    await expect(ada.locator("#challenges .tag")).toHaveText([tag, tag]);
    await expectAccessible(ada);
  });
}

test("a wait that was stopped stays stopped", async ({ visit }) => {
  const ada = await visit("/");
  await button(ada, "Quick match").click();
  await expect(looking(ada)).toBeVisible();
  await expectAccessible(ada);
  await button(ada, "Stop looking").press("Enter");
  await expect(looking(ada)).toBeHidden();
  await ada.reload();
  await expect(button(ada, "Quick match")).toBeVisible();
  const bo = await visit("/");
  await button(bo, "Quick match").click();
  await expect(looking(bo)).toBeVisible();
  await expect(looking(ada)).toBeHidden();
});

test("a hidden tab's title tells of a challenge, and of a match until it is seen", async ({ visit }) => {
  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  };
  const ada = await visit("/", { name: "Ada" });
  const bo = await visit("/", { name: "Bo" });
  await ada.evaluate(setHidden, true);
  await button(bo, "Challenge Ada").click();
  await expect(ada).toHaveTitle("Bo challenges you! · Throwdown");
  await button(bo, "Withdraw").click();
  await expect(ada).toHaveTitle("Throwdown");
  for (const page of [ada, bo]) await button(page, "Quick match").click();
  await expect(ada).toHaveTitle("Your match has begun! · Throwdown");
  await ada.evaluate(setHidden, false);
  await expect(ada).not.toHaveTitle(/begun/);
});

test("the lobby offers whatever games the server hosts", async ({ visit }) => {
  const more = '"games":{"maze":{"title":"Maze","solo":true},"bingo":{"title":"Bingo","seats":26},';
  const ada = await visit("/", { before: rewriting((text) => text.replace('"games":{', more)) });
  await visit("/", { name: "Bo" });
  await expect(link(ada, "Maze Play on your own")).toHaveAttribute("href", /\/play\/maze$/);
  await expect(button(ada, "Challenge Bo")).toBeVisible();
  await ada.getByText("Bingo (26 players)").click();
  await expect(button(ada, "Challenge Bo")).toBeHidden();
  await button(ada, "Invite a friend").click();
  await expect(ada.locator("#toast")).toContainText("bingo");
});
