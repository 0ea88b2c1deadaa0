import { expectAccessible } from "../support/a11y.js";
import { playRound, prompt, reveal, startMatch } from "../support/duel.js";
import { button, expect, PHONE, rename, test } from "../support/fixtures.js";
import { link, rewriting, SIZES } from "../support/lobby.js";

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
    await expect(ada.locator(".found")).toHaveText("Nobody else online has that in their name.");
    await expect(ada.locator(".online li")).toHaveCount(0);
    await search.fill(" bO ");
    await expect(ada.locator(".found")).toHaveText("2 players found");
    await button(ada, `Challenge Bo ${tag}`).press("Enter");
    await expect(second.locator("#announcer")).toHaveText("\u2068Ada\u2069 challenges you.");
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
  await expect(ada).toHaveTitle("\u2068Bo\u2069 challenges you! · Throwdown");
  await button(bo, "Withdraw").click();
  await expect(ada).toHaveTitle("Throwdown");
  for (const page of [ada, bo]) await button(page, "Quick match").click();
  await expect(ada).toHaveTitle("Your match has begun! · Throwdown");
  await ada.evaluate(setHidden, false);
  await expect(ada).not.toHaveTitle(/begun/);
});

test("the lobby offers whatever games the server hosts", async ({ visit }) => {
  const more =
    '"games":{"maze":{"title":"Maze","solo":true,"module":true},"bingo":{"title":"Bingo","seats":26},';
  const ada = await visit("/", { before: rewriting((text) => text.replace('"games":{', more)) });
  await visit("/", { name: "Bo" });
  await expect(link(ada, "Play alone: Maze")).toHaveAttribute("href", /\/play\/maze$/);
  await expect(ada.locator(".more-games")).not.toContainText("Bingo"); // which nothing can draw
  await expect(button(ada, "Challenge Bo")).toBeVisible();
  await ada.getByText("Bingo (26 players)").click();
  await expect(button(ada, "Challenge Bo")).toBeHidden();
  await button(ada, "Invite a friend").click();
  await expect(ada.locator("#toast")).toContainText("bingo");
});

/** Connects a new player under each name, all from one page. */
async function gather(page, names) {
  for (const name of names) {
    await page.context().clearCookies();
    await page.evaluate(async (name) => {
      const socket = new WebSocket(`ws://${location.host}/ws`);
      await new Promise((resolve) => socket.addEventListener("message", resolve));
      socket.send(JSON.stringify({ id: 1, op: "name", name }));
    }, name);
  }
}

test("search finds any part of a name, and a list that is cut says so", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada", ...PHONE });
  const [search, note] = [ada.getByLabel("Find a player"), ada.locator(".found")];
  await expect(ada.locator(".online .count")).toHaveText("1 online");
  await expect(note).toBeEmpty();
  const guests = Array.from({ length: 50 }, (_, i) => `Guest ${i}`);
  await gather(await visit("/play/rps", { name: "Dapper Finch" }), guests);
  await expect(note).toHaveText("Only 50 of those online are listed. Search to find the others.");
  await search.fill("guest");
  await expect(note).toHaveText("Only the first 20 are shown. Type more of the name.");
  await search.fill("finch");
  await expect(ada.locator(".online li bdi")).toHaveText(["Dapper Finch"]);
  await expect(note).toHaveText("1 player found");
});

test("the last matches show outcome, score and time, the newest first", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, { timezoneId: "UTC", ...PHONE });
  const began = Date.now();
  await playRound(1, [ada, "Paper"], [bo, "Scissors"]);
  for (const round of [2, 3, 4]) await playRound(round, [ada, "Rock"], [bo, "Lizard"]);
  for (const page of [ada, bo]) {
    await expect(button(page, "Rematch")).toBeVisible();
    await page.goto("/");
  }
  await button(ada, "Challenge Bo").click();
  await button(bo, "Accept").click();
  await playRound(1, [ada, "Rock"], [bo, "Lizard"]);
  await expect(prompt(ada)).toHaveText("Round 2: pick your shape");
  await button(ada, "Leave match").click();
  await button(ada, "Leave and forfeit").click();
  await expect(reveal(bo)).toHaveAccessibleName(/Match over/);
  for (const page of [ada, bo]) await page.goto("/");
  await expect(bo.locator(".outcome")).toHaveText(["You won by forfeit 0–1", "You lost 1–3"]);
  await expect(ada.locator(".outcome").last()).toHaveText("You won 3–1");
  const shown = await ada.locator(".finished time").last().textContent();
  const minutes = [began, began + 60_000].map((at) => new Date(at).toISOString().slice(13, 16));
  expect(shown).toMatch(new RegExp(`^\\w+ \\d+, \\d+(${minutes.join("|")})`));
  await expectAccessible(ada);
});

test("right-to-left names keep their sides of a listed match", async ({ visit }) => {
  const fan = await visit("/", PHONE);
  await startMatch(visit).then(([ada, bo]) => Promise.all([rename(ada, "שרה!"), rename(bo, "علي 2")]));
  const names = fan.locator(".live bdi span");
  await expect(names).toHaveText(["שרה!", "علي 2"]);
  const [first, second] = await Promise.all([0, 1].map((i) => names.nth(i).boundingBox()));
  expect(first.x + first.width).toBeLessThan(second.x);
});

test("a match that ends while the lobby shows goes to the top of the last matches", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  for (const name of ["Bo", "Cy"]) {
    const rival = await visit("/", { name });
    await button(rival, "Challenge Ada").click();
    await button(ada, "Accept").click();
    await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
    await link(ada, "Lobby").click();
    await expect(button(ada, "Quick match")).toBeVisible();
    await button(rival, "Leave match").click();
    await rival
      .getByRole("dialog")
      .getByRole("button", { name: /^Leave/ })
      .click();
    await expect(ada.locator(".finished bdi").first()).toHaveText(name);
  }
  await expect(ada.locator(".finished bdi")).toHaveText(["Cy", "Bo"]);
});
