import { expectAccessible } from "../support/a11y.js";
import { prompt } from "../support/duel.js";
import { button, expect, LAN_HOST, PHONE, pressAfresh, recordTexts } from "../support/fixtures.js";
import { heading, link, rewriting } from "../support/lobby.js";
import { testOn } from "../support/site.js";

const test = testOn("web/tests/match/site");
const race = (page) => page.locator(".race");
const roster = (page) => page.locator(".roster li");
const outcome = (page) => page.locator(".match .outcome");

async function makeRoom(host, game = "Race") {
  await button(host, `Make a room: ${game}`).click();
  return new URL(await host.getByLabel("Invite link", { exact: true }).inputValue()).pathname;
}

async function join(visit, address, name, device) {
  const page = await visit(address, { name, ...device });
  await button(page, "Join").click();
  return page;
}

/** Presses a game's key once the page takes it: Escape ends any typing that was under way. */
async function press(page, key) {
  await expect(race(page)).toContainText("play");
  await page.locator(".field").press("Escape");
  await page.keyboard.press(key);
}

test("a host gathers a room on a phone, plays, and the room stays together", async ({ visit, server }) => {
  test.slow();
  const ada = await visit(`${server.replace("127.0.0.1", LAN_HOST)}/games/`, { name: "Ada", ...PHONE });
  await expect(ada.locator(".more-games strong")).toHaveText(["Garbled", "Paged", "Race", "Sprint"]);
  await expectAccessible(ada);
  const address = await makeRoom(ada);
  await expect(ada.getByAltText("QR code of the invite link")).toHaveJSProperty("complete", true);
  await expect(prompt(ada)).toHaveText("You need 1 more player. Share the link, or add a bot.");
  const bo = await join(visit, address, "<b>Bo</b>");
  await expect(prompt(bo)).toHaveText("Waiting for Ada to start the game…");
  await expect(button(bo, "Start game")).toBeHidden();
  await button(ada, "Add a bot").click();
  await expect(roster(ada)).toHaveText([/Ada\s+You · Host/, /<b>Bo<\/b>/, /Bolt\s+Bot/]);
  await expectAccessible(ada);

  await pressAfresh(button(ada, "Start game"));
  await expect(ada.locator(".field")).toBeFocused();
  await expect(ada.locator(".field")).toBeInViewport({ ratio: 1 });
  await expect(ada.getByRole("timer")).toHaveText(/Time left: \d+ s/);
  await press(bo, "c");
  await expect(bo.locator("#toast")).toHaveText("No shortcuts.");
  await press(bo, "s");
  await expect(race(ada)).toHaveText("play a: 0,1,0 of 2; heard b");
  await press(bo, "f");
  await expect(prompt(bo)).toHaveText("You are out. Watch how it ends.");

  const cy = await join(visit, address, "Cy");
  await expect(prompt(cy)).toHaveText("A game is under way. You are in the next one.");
  await expect(race(cy)).toHaveText(/^watch -: 0,1,0 of 2/);
  const di = await join(visit, address, "Di");
  await expect(
    di.getByRole("alert").filter({ hasText: "This room is full: Race has 4 seats." }),
  ).toBeVisible();
  await di.goto("/games/watch");
  await expect(di.locator(".bout .race")).toHaveText(/^thumbnail -: 0,1,0/);

  await press(ada, "s");
  await press(ada, "s");
  await expect(outcome(ada)).toHaveText("You win!");
  await expect(outcome(bo)).toHaveText("Ada wins. You came 2nd.");
  await expect(roster(cy)).toHaveText([
    /1st\s+Ada/,
    /2nd\s+<b>Bo/,
    /3rd\s+Bolt/,
    /Cy\s+You · In the next game/,
  ]);
  await expect(outcome(ada)).toBeFocused();
  await ada.keyboard.press("Tab");
  await expect(button(ada, "Play again")).toBeFocused();
  await expectAccessible(ada);

  await di.goto(await link(bo, "Watch the replay").getAttribute("href"));
  await expect(race(di)).toHaveText("replay -: 2,1,0 of 2; heard baa");
  await expect(di.locator(".ending")).toHaveText("Ada wins");
  await link(bo, "Lobby").click();
  await expect(bo.locator(".finished li")).toHaveText(/Ada, .*1 bot\s+You came 2nd of 3/);
  await button(ada, "Play again").click();
  await expect(race(cy)).toHaveText("play d: 0,0,0,0 of 2; heard");
  await expect(race(bo)).toHaveText("play b: 0,0,0,0 of 2; heard");
});

test("a host removes a player, the role passes on, and an empty room closes", async ({ visit }) => {
  test.slow();
  const ada = await visit("/games/", { name: "Ada" });
  const address = await makeRoom(ada);
  const [bo, cy] = [await join(visit, address, "Bo"), await join(visit, address, "Cy")];
  await expect(roster(cy)).toHaveCount(3);
  await button(ada, "Remove Cy").click();
  await button(ada, "Remove").press("Enter");
  await expect(cy.locator(".unseated p")).toHaveText(
    "You have been removed from this room. You can still watch.",
  );
  await cy.goto(address);
  await button(cy, "Join").click();
  await expect(cy.locator(".refusal")).toHaveText("The host has removed you from this room.");

  await link(bo, "Lobby").click();
  await expect(bo.locator("#running strong")).toHaveText("You are in a room with \u2068Ada\u2069");
  await expect(roster(ada)).toHaveText([/Ada/, /^\s*Bo\s*$/]);
  await bo.locator(".waiting a").click();
  await expect(roster(bo)).toHaveCount(2);
  await button(ada, "Leave room").click();
  await expect(bo.locator("#toast")).toHaveText("You are now the host.");
  await expect(button(bo, "Start game")).toBeVisible();
  await pressAfresh(button(bo, "Leave room"));
  await expect(button(bo, "Quick match")).toBeVisible();
  await cy.reload();
  await expect(heading(cy)).toHaveText("This room has closed");
});

test("a challenge has the chosen options, a bot stands in, and a rematch goes by offers", async ({
  visit,
}) => {
  const [ada, bo] = [await visit("/games/", { name: "Ada" }), await visit("/games/watch", { name: "Bo" })];
  await ada.locator(".choices").getByText("Race (2 to 4 players)").click();
  await ada.getByLabel("Steps to win").fill("1");
  await ada.getByLabel("Ground").selectOption("Ice");
  await button(ada, "Challenge Bo").click();
  await expect(bo.locator("#challenges small")).toHaveText("Race, Steps to win: 1, Ground: Ice");
  await button(bo, "Accept").click();
  await expect(race(bo)).toBeVisible();
  await press(ada, "s");
  await expect(outcome(bo)).toHaveText("Ada wins");
  await button(bo, "Rematch").click();
  await expect(prompt(ada)).toHaveText("Bo wants a rematch!");
  await button(ada, "Rematch").click();
  await expect(race(bo)).toHaveText("play b: 0,0 of 1; heard");
  await bo.close();
  await expect(roster(ada).last()).toContainText("Away: a bot is playing");
  await expect(ada.locator(".absence")).toHaveText("Bo is away, and a bot plays for them.");
});

test("when one of three has left, the other two can have a rematch", async ({ visit }) => {
  const pages = await Promise.all(["Ada", "Bo", "Cy"].map((name) => visit("/games/", { name })));
  const [ada, bo, cy] = pages;
  for (const page of pages) await page.locator(".choices").getByText("Race (2 to 4 players)").click();
  await Promise.all(pages.map((page) => button(page, "Quick match").click()));
  await expect(roster(cy)).toHaveCount(3);
  await button(cy, "Leave match").click();
  await button(cy, "Leave and forfeit").click();
  await expect(button(cy, "Quick match")).toBeVisible();
  await press(ada, "s");
  await press(ada, "s");
  await expect(outcome(bo)).toContainText("Ada wins");
  await button(bo, "Rematch").click();
  await expect(prompt(bo)).toHaveText("Rematch offered. Waiting for Ada…");
  await button(ada, "Rematch").click();
  await expect(outcome(bo)).toBeHidden();
  await expect(race(bo)).toContainText("play");
});

test.describe(() => {
  test.use({ outages: true });

  test("a fast game against bots numbers its moves past a reload, and counts down after a crash", async ({
    visit,
    daemon,
  }) => {
    const ada = await visit("/games/", PHONE);
    await ada.locator(".choices").getByText("Sprint").click();
    await ada.getByLabel("Steps to win").fill("9");
    await button(ada, "Play bots: Sprint").click();
    await press(ada, "d");
    await expect(race(ada)).toHaveText("play a: 1,0,0,0 of 9; heard a");
    await expect(race(ada)).toHaveAttribute("data-acks", "1 1");
    await ada.reload();
    await expect(ada.locator(".match .curtain")).toBeHidden();
    await press(ada, "d");
    await expect(race(ada)).toHaveAttribute("data-acks", "2 2");
    await daemon.stop("SIGKILL");
    const curtains = await recordTexts(ada.locator(".curtain"));
    await daemon.start();
    await expect.poll(curtains).toMatch(/[123]\s*Get ready/);
    await expect(ada.locator(".curtain")).toBeHidden();
    await press(ada, "d");
    await expect(race(ada)).toHaveAttribute("data-acks", "3 3");
  });
});

test("a solo game is played in the same screen, which says when the server is behind", async ({ visit }) => {
  const before = rewriting((text) => text.replace('"status":"playing"', '"status":"playing","slowed":true'));
  const ada = await visit("/games/", { before });
  await link(ada, "Play alone: Sprint").click();
  await expect(ada.getByText("The server is busy.")).toBeVisible();
  await press(ada, "f");
  await expect(outcome(ada)).toHaveText("Game over");
  await expect(button(ada, "Leave match")).toBeHidden();
  await button(ada, "Play again").click();
  await expect(outcome(ada)).toBeHidden();
});

test("a module that does not load, or throws, leaves the room working", async ({ page, server }) => {
  for (const [game, message] of [
    ["Garbled", "could not be loaded"],
    ["Race", "has failed"],
  ]) {
    await page.goto(`${server}/games/`);
    await button(page, `Play bots: ${game}`).click();
    if (game === "Race") await press(page, "x");
    await expect(page.locator(".field").getByRole("alert")).toContainText(message);
    await pressAfresh(button(page, "Leave room"));
    await button(page, "Leave and forfeit").click();
    await expect(page).toHaveURL(`${server}/games/`);
  }
});

test("a module is served as it was written, with an ETag", async ({ request, server }) => {
  const response = await request.get(`${server}/games/games/race.js`);
  expect(response.headers()["content-type"]).toContain("text/javascript");
  expect(await response.text()).toMatch(/^\/\*\* Writes down/);
  const headers = { "If-None-Match": response.headers().etag };
  expect((await request.get(response.url(), { headers })).status()).toBe(304);
  expect((await request.get(`${server}/games/games/paged.js`)).status()).toBe(404);
});
