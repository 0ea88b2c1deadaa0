import { readFile } from "node:fs/promises";
import { expectAccessible } from "../support/a11y.js";
import { playRound, prompt } from "../support/duel.js";
import { button, expect, PHONE, recordTexts, test } from "../support/fixtures.js";
import { link } from "../support/lobby.js";
import { expectReconnecting } from "../support/outage.js";
import { testOn } from "../support/site.js";
import { endEarly, expectScene, hostTournament, joinAs, ladder, standing } from "../support/tournament.js";

const RPSLS = "Rock Paper Scissors Lizard Spock";

test.use({ outages: true });

test("an evening goes from a code to the final standings", async ({ visit, daemon }) => {
  test.slow();
  const host = await visit("/");
  const code = await hostTournament(host, RPSLS, async (form) => {
    await form.getByLabel("Title").fill("<b>Friday</b>");
    await form.getByText("Options").click();
    await expect(form.getByLabel("First to")).toHaveValue("2");
    await form.getByLabel("First to").fill("1");
    await form.locator(".can-be-off input").fill("");
  });

  const ada = await visit("/t/nope", PHONE);
  await expect(ada.locator(".problem")).toContainText("No tournament has that code");
  await ada.getByLabel("Type the code").fill(` ${code.toLowerCase()}`);
  await button(ada, "Find it").click();
  await expectScene(ada, "<b>Friday</b>");
  await joinAs(ada, "Ada");
  await expectScene(ada, "You’re in, Ada!");
  const bo = await visit("/");
  await bo.getByLabel("Tournament code").fill(code);
  await button(bo, "Use code").click();
  await joinAs(bo, "Bo");
  await expect(ladder(host)).toHaveText([/Ada/, /Bo/]);
  await button(host, "Start the tournament").click();

  await test.step("a latecomer is next, and a reload or a crash loses nobody's place", async () => {
    await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
    await ada.reload();
    for (const page of [ada, bo]) await expect(prompt(page)).toHaveText("Round 1: pick your shape");
    await daemon.stop("SIGKILL");
    await expectReconnecting(ada);
    expect((await ada.locator(".hud").boundingBox()).y, "the bar stays put").toBe(0);
    await daemon.start();
  });
  const cy = await joinAs(await visit(`/t/${code}`), "Cy");
  await expectScene(cy, "You are next!");
  await expect(cy.locator(".featured-match > header small")).toHaveText(/^(Ada and Bo|Bo and Ada)$/);

  await test.step("a result leads to the next match, or to a break", async () => {
    for (const page of [ada, bo]) await expect(page.locator("body")).toHaveAttribute("data-link", "online");
    await expect(standing(ada)).toHaveText([/ of 3$/, "0 points"]);
    await expectAccessible(ada);
    await expect(button(ada, "Spock")).toBeInViewport({ ratio: 1 });
    await button(bo, "Break after this match").click();
    await expect(button(bo, "Break after this match")).toHaveAttribute("aria-pressed", "true");
    await expect(bo.locator(".inbox .card:visible")).toHaveCount(0);
    const announced = await recordTexts(ada.locator("#announcer"));
    // The result shows too briefly to poll for from outside the page.
    const result = ada.waitForFunction(
      () =>
        document.querySelector(".picks")?.hidden &&
        [...document.querySelectorAll(".table .actions > :not([hidden])")].map((way) => way.textContent),
    );
    await playRound(1, [ada, "Rock"], [bo, "Lizard"]);
    expect(await (await result).jsonValue(), "no rematch, and no way out").toEqual(["Rules"]);
    await expect(ada.locator(".far bdi")).toHaveText("Cy");
    expect((await announced()).match(/You win the match|has begun/g)).toEqual([
      "You win the match",
      "has begun",
    ]);
    await expect(standing(ada)).toHaveText(["1st of 3", "2 points"]);
    await expectScene(bo, "You are on a break");
  });

  await test.step("the host removes a player, and the others play on in overtime", async () => {
    await button(bo, "Back to the games").click();
    await button(host, "Manage Cy").click();
    await button(host, "Remove the player").click();
    await expectScene(cy, "The host has removed you");
    await expect(ada.locator(".far bdi")).toHaveText("Bo");
    await expect(cy.locator("#running .card")).toHaveCount(0);
    await endEarly(host);
    await expect(bo.locator(".time-left")).toContainText("overtime");
    await playRound(1, [ada, "Rock"], [bo, "Paper"]);
  });

  await expectScene(ada, "You are the champion!");
  await expect(standing(bo)).toHaveText(["2nd of 2", "2 points"]);
  await button(host, "Manage Bo").click();
  await button(host, "Reset the name").click();
  await expect(ladder(host).last()).not.toContainText(/\bBo\b/);
  const [download] = await Promise.all([
    host.waitForEvent("download"),
    link(host, "Download as CSV").click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toContain("1,Ada,4,3,2");
  await link(ada, "Back to the lobby").click();
  await expect(ada.locator(".tournaments li")).toContainText(["<b>Friday</b>"]);
  await expect(ada.locator(".finished")).toBeHidden();
});

test("a player who looks away is not paired until they return", async ({ visit }) => {
  const host = await visit("/");
  const code = await hostTournament(host, "Battle");
  const ada = await visit(`/t/${code}`, { before: (page) => page.clock.install() });
  await joinAs(ada, "Ada");
  await expectScene(ada, "You’re in, Ada!");
  await link(ada, "Lobby").click();
  await expect(ladder(host)).toContainText(["Away"]);
  await ada.locator(".tournaments a").click();
  await expect(ladder(host)).not.toContainText(["Away"]);

  const setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  };
  await ada.evaluate(setHidden, true);
  await ada.clock.fastForward(10_000);
  await expect(ladder(host)).toContainText(["Away"]);
  await button(host, "Play too").click();
  await expect(ladder(host)).toHaveCount(2);
  await button(host, "Start the tournament").click();
  await expectScene(host, "Finding you a match");
  await ada.evaluate(setHidden, false);
  await expectScene(host, "Battle");
  await expect(button(host, "End early")).toBeVisible();

  await button(ada, "Break after this match").click();
  await button(ada, "Leave match").click();
  await ada.locator(".leaving .confirm").click();
  await expectScene(ada, "You are on a break");
});

test("a player who does not play is given a break, and a big screen is not its host", async ({ visit }) => {
  const host = await visit("/", { name: "Ada" });
  const code = await hostTournament(host, RPSLS, async (form) => {
    await form.getByText("Options").click();
    await form.getByLabel("First to").fill("1");
    await form.getByLabel("Seconds to pick").fill("1");
  });
  await button(host, "Play too").click();
  const [screen] = await Promise.all([
    host.context().waitForEvent("page"),
    link(host, "Open the big screen").click(),
  ]);
  const bo = await joinAs(await visit(`/t/${code}`, PHONE), "Bo");
  await expect(screen.getByText("2 players in")).toBeVisible();
  await button(host, "Start the tournament").click();
  for (const page of [host, bo]) await expectScene(page, "Are you still there?");
  await button(bo, "Back to the games").tap();
  await expectScene(bo, "Finding you a match");
  await button(bo, "Take a break").press("Enter");
  await expectScene(bo, "You are on a break");
  await button(host, "Back to the games").click();
  await link(host, "Lobby").click();
  await expect(ladder(bo).filter({ hasText: "Ada" })).toContainText("Away");
});

testOn("web/tests/match/site")("a game's own page is played inside the tournament's", async ({ visit }) => {
  test.slow();
  const ada = await visit("/games/", { name: "Ada" });
  const code = await hostTournament(ada, "Paged");
  await button(ada, "Play too").click();
  const bo = await joinAs(await visit(`/games/t/${code}?profile=2`), "Bo");
  await button(ada, "Start the tournament").click();
  const game = bo.frameLocator("iframe");
  await expect(game.locator("#status")).toHaveText(/^[ab] playing 0,0$/);
  await button(game, "Step").click();
  await expect(game.locator("#status")).toHaveText(/0,1|1,0/);
  await button(ada.frameLocator("iframe"), "Step").click(); // or she would be given a break
  await expect(game.locator("#status")).toHaveText(/1,1/);
  await button(game, "Step").click();
  await expect(standing(bo)).toHaveText(["1st of 2", /^2 points/]);
  await expect(game.locator("#status")).toHaveText(/^[ab] playing 0,0$/);
});
