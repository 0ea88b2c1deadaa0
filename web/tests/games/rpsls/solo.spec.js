import { expectScores, prompt, restart, reveal, scores } from "../../support/duel.js";
import {
  button,
  expect,
  expectNoSidewaysScroll,
  LAN_HOST,
  nameField,
  PHONE,
  rename,
  stopInputClock,
  test,
} from "../../support/fixtures.js";

const AFTER_SPOCK = {
  "You win! Spock vaporizes Rock": 0,
  "You win! Spock smashes Scissors": 0,
  "Tie! Both picked Spock": 1,
  "Computer wins! Paper disproves Spock": 2,
  "Computer wins! Lizard poisons Spock": 2,
};

const expectRound = (page, round) => expect(prompt(page)).toHaveText(`Round ${round}: pick your shape`);
const backdrop = (page) =>
  reveal(page).evaluate((canvas) => canvas.getContext("2d").getImageData(2, 2, 1, 1).data.join());

test("each round is revealed and scored, and a win, a tie and a loss look different", async ({ visit }) => {
  const page = await visit("/", { name: "Ada" });
  await page.getByRole("link", { name: "Rock Paper Scissors Lizard Spock" }).click();
  await expect(page.locator(".scoreboard bdi")).toHaveText(["Ada", "Computer"]);
  await expect(page.locator(".rules li")).toHaveCount(10);
  const tally = [0, 0, 0];
  const backdrops = [];
  for (let round = 1; tally.includes(0); round++) {
    await button(page, "Spock").click();
    await expectRound(page, round + 1);
    const verdict = (await reveal(page).getAttribute("aria-label")).replace(`Round ${round}: `, "");
    expect(Object.keys(AFTER_SPOCK)).toContain(verdict);
    await expect(page.locator("#announcer")).toContainText(verdict);
    tally[AFTER_SPOCK[verdict]]++;
    await expectScores(page, ...tally);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    backdrops[AFTER_SPOCK[verdict]] = await backdrop(page);
  }
  expect(new Set(backdrops).size).toBe(3);
});

test("a reload and a second tab show the same game, and Restart keeps only the name", async ({ visit }) => {
  const page = await visit("/play/rpsls", { name: "Ada" });
  const tab = await page.context().newPage();
  await tab.goto("/play/rpsls");
  await expectRound(tab, 1);
  await button(page, "Rock").click();
  await expectRound(tab, 2);
  const [shown, verdict] = [
    await scores(tab).allTextContents(),
    await reveal(tab).getAttribute("aria-label"),
  ];

  await page.reload();
  await expectScores(page, ...shown);
  await expect(reveal(page)).toHaveAccessibleName(verdict);

  await button(page, "Restart").click();
  await button(page, "Keep playing").click();
  await rename(page, "Ada L.");
  await expectScores(page, ...shown);
  await restart(page);
  for (const each of [page, tab]) {
    await expectScores(each, 0, 0, 0);
    await expect(reveal(each)).toHaveAccessibleName(/Round 1: Throw down!/);
    await expect(each.locator(".near bdi")).toHaveText("Ada L.");
  }
});

test("letters, digits and Enter pick; a held key or a double click picks once", async ({ visit }) => {
  const page = await visit("/play/rpsls");
  await expectRound(page, 1);
  await page.keyboard.down("l");
  await expect(reveal(page)).toHaveAccessibleName(/Round 1.*Lizard/);
  await page.keyboard.down("l");
  await page.keyboard.up("l");
  await rename(page, "Ada");
  await expectRound(page, 2);
  await page.keyboard.press("5");
  await expect(reveal(page)).toHaveAccessibleName(/Round 2.*Spock/);
  await button(page, "Paper").press("Enter");
  await expect(reveal(page)).toHaveAccessibleName(/Round 3.*Paper/);
  await button(page, "Rock").dblclick({ delay: 60 });
  await rename(page, "Bo");
  await expectRound(page, 5);
});

test("classic has three shapes, and plays by touch on a small phone", async ({ visit }) => {
  const page = await visit("/", { ...PHONE, name: "W".repeat(24) });
  await expectNoSidewaysScroll(page);
  const wait = await stopInputClock(page);
  await page.getByRole("link", { name: "Classic" }).tap();
  await wait(600); // or a shape that lies where the link was takes the tap for a double one
  await expect(page.locator(".pick span")).toHaveText(["Rock", "Paper", "Scissors"]);
  await expect(page.locator(".rules li")).toHaveCount(3);
  await expect(button(page, "Scissors")).toBeInViewport({ ratio: 1 });
  await button(page, "Scissors").tap();
  await expect(reveal(page)).toHaveAccessibleName(/Round 1.*Scissors/);
  await button(page, "Rules").tap();
  await expect(page.getByText("Paper covers Rock", { exact: true })).toBeInViewport();
  await expectNoSidewaysScroll(page);
});

test("the score survives a reload on plain HTTP away from localhost", async ({ visit, server }) => {
  const page = await visit(`http://${LAN_HOST}:${new URL(server).port}/play/rpsls`, { name: "Ada" });
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await button(page, "Rock").click();
  await expectRound(page, 2);
  const shown = await scores(page).allTextContents();
  await page.reload();
  await expectScores(page, ...shown);
  await expect(nameField(page)).toHaveValue("Ada");
});

test("a name is only ever text", async ({ visit }) => {
  const markup = "<img src=x onerror=f()>";
  const page = await visit("/play/rpsls", { name: markup });
  const other = await visit("/", { name: "李雷" });
  await expect(page.locator(".near bdi")).toHaveText(markup);
  await button(other, `Challenge ${markup}`).click();
  await expect(other.locator("#challenges")).toContainText(markup);
  await expect(page.locator("#challenges")).toContainText(/李雷 #\w{4} challenges you!/);
  for (const each of [page, other]) await expect(each.locator('img[src="x"]')).toHaveCount(0);
});

test("a blank or endless name is refused with a reason, and play goes on", async ({ visit }) => {
  const page = await visit("/play/rpsls", { name: "Ada" });
  for (const name of ["   ", "x".repeat(25), "x".repeat(10_000)]) {
    await nameField(page).fill(name);
    await expect(page.locator("#name-problem")).toBeEmpty();
    await nameField(page).press("Enter");
    await expect(page.locator("#name-problem")).toContainText(/name/i);
  }
  await nameField(page).press("Escape");
  await expect(nameField(page)).toHaveValue("Ada");
  await button(page, "Rock").click();
  await expectRound(page, 2);
  await expect(page.locator(".near bdi")).toHaveText("Ada");
});

test("a lost connection is shown and mended, and a pick made meanwhile is not sent later", async ({
  visit,
}) => {
  let reachable = true;
  let socket;
  const before = (page) =>
    page.routeWebSocket(/\/ws$/, (route) => {
      socket = route;
      if (reachable) route.connectToServer();
      else route.close({ code: 1013, reason: "The server is full." });
    });
  const page = await visit("/play/rpsls", { before });
  await expectRound(page, 1);
  reachable = false;
  await socket.close({ code: 1012 });
  await expect(page.locator("#link-status")).toHaveText("Reconnecting… The server is full.");
  await button(page, "Rock").click();
  await expect(page.locator("#toast")).toHaveText("Your Rock was not sent: there is no connection.");
  reachable = true;
  await expect(page.locator("#link-status span")).toBeHidden();
  await expect(prompt(page)).toHaveText("Round 1: not sent, pick again");
  await rename(page, "Ada");
  await expect(page.locator(".near bdi")).toHaveText("Ada");
  await expectScores(page, 0, 0, 0);
  await button(page, "Lizard").click();
  await expect(reveal(page)).toHaveAccessibleName(/Round 1.*Lizard/);
});

test("a link to no game says so, and back and forward move between screens", async ({ visit }) => {
  const page = await visit("/watch/nosuchroom");
  await expect(page.getByText("There is no such game.")).toBeVisible();
  await page.getByRole("link", { name: "Back to the lobby" }).click();
  await page.getByRole("link", { name: "Classic" }).click();
  await expect(page).toHaveURL("/play/rps");
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Challenge a player" })).toBeVisible();
  await page.goForward();
  await expectRound(page, 1);
});
