import { expectScores, playRound, prompt, reveal, startMatch } from "../support/duel.js";
import {
  button,
  expect,
  expectNoSidewaysScroll,
  nameField,
  PHONE,
  recordTexts,
  rename,
  test,
} from "../support/fixtures.js";

test("a match is played to three with secret picks, and a rematch needs both", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, {}, PHONE);
  const fan = await visit(ada.url().replace("/match/", "/watch/"));
  await button(ada, "Spock").click();
  await expect(prompt(ada)).toHaveText("Waiting for the other pick…");
  await expect(bo.locator(".far .note")).toHaveText("Picked");
  await expect(fan.locator(".near .note")).toHaveText("Picked");
  for (const page of [bo, fan]) await expect(reveal(page)).not.toHaveAccessibleName(/Spock/);
  await expect(button(fan, "Rock")).toBeHidden();

  await button(bo, "Rock").tap();
  await expect(reveal(ada)).toHaveAccessibleName("Round 1: You win! Spock vaporizes Rock");
  await expect(reveal(bo)).toHaveAccessibleName("Round 1: Ada wins! Spock vaporizes Rock");
  await expectNoSidewaysScroll(bo);
  await playRound(2, [ada, "Paper"], [bo, "Paper"]);
  await playRound(3, [ada, "Paper"], [bo, "Lizard"]);
  await playRound(4, [ada, "Rock"], [bo, "Lizard"]);
  await playRound(5, [ada, "Scissors"], [bo, "Paper"]);
  await expect(reveal(ada)).toHaveAccessibleName("Match over: You win the match! Scissors cuts Paper");
  await expect(reveal(fan)).toHaveAccessibleName(/Ada wins the match!/);
  await expectScores(ada, 3, 1, 1);
  await expectScores(bo, 1, 1, 3);

  await expect(button(ada, "Rematch")).toBeFocused();
  await button(bo, "Rematch").click(); // a tap this soon after a pick would count as its second half
  await expect(prompt(ada)).toHaveText("Bo wants a rematch!");
  await expectScores(ada, 3, 1, 1);
  await button(ada, "Rematch").click();
  for (const page of [ada, bo, fan]) await expectScores(page, 0, 0, 0);
});

test("a challenge shows on any screen, and can be declined or withdrawn", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const bo = await visit("/play/tetris", { name: "Bo" });
  await button(ada, "Challenge Bo").click();
  await expect(bo).toHaveTitle("\u2068Ada\u2069 challenges you! · Throwdown");
  await button(bo, "Decline").click();
  await expect(ada.getByText("\u2068Bo\u2069 declined your challenge.")).toBeVisible();

  await ada.locator(".choices").getByText("Classic").click();
  await button(ada, "Challenge Bo").click();
  await expect(bo.locator("#challenges small")).toHaveText("Rock Paper Scissors, first to 3");
  await button(ada, "Withdraw").click();
  await expect(button(bo, "Accept")).toBeHidden();
});

test("one person can take both sides in one browser", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const opened = ada.context().waitForEvent("page");
  await ada.getByRole("link", { name: "Open a second player in this browser" }).click();
  const bo = await opened;
  await expect(nameField(bo)).not.toHaveValue("");
  await rename(bo, "Bo");
  await button(bo, "Challenge Ada").click();
  await button(ada, "Accept").click();
  await expect(bo).toHaveURL(/\/match\/.+\?profile=2$/);
  await bo.reload();
  await expect(bo.locator(".scoreboard bdi")).toHaveText(["Bo", "Ada"]);
  await expect(ada.locator(".scoreboard bdi")).toHaveText(["Ada", "Bo"]);
});

test("leaving asks first, forfeits, and rules out a rematch", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  await button(bo, "Leave match").click();
  await button(bo, "Keep playing").click();
  await playRound(1, [ada, "Rock"], [bo, "Paper"]);
  await button(bo, "Leave match").click();
  await button(bo, "Leave and forfeit").click();
  await expect(bo).toHaveURL("/");
  await expect(reveal(ada)).toHaveAccessibleName("Match over: You win the match! Bo forfeited");
  await expect(prompt(ada)).toHaveText("Bo has left.");
  await expect(button(ada, "Rematch")).toBeHidden();
});

test("the second half of a double click does not fall into the next round", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  await Promise.all([button(ada, "Rock").click(), button(bo, "Scissors").click()]);
  await expect(prompt(ada)).toHaveText("Round 2: pick your shape");
  await ada.mouse.down({ clickCount: 2 });
  await ada.mouse.up({ clickCount: 2 });
  await playRound(2, [ada, "Lizard"], [bo, "Spock"]);
  await expect(reveal(bo)).toHaveAccessibleName("Round 2: Ada wins! Lizard poisons Spock");
  await expectScores(ada, 2, 0, 0);
});

test("a reload keeps the seat, even when the old socket closes afterwards", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  // The first tab holds the lingering socket while the second reloads.
  const fresh = await bo.context().newPage();
  await fresh.goto(bo.url());
  await expect(fresh.locator(".near bdi")).toHaveText("Bo");
  await fresh.reload();
  await button(fresh, "Rock").click();
  await bo.close();
  await button(ada, "Paper").click();
  await expectScores(fresh, 0, 0, 1);
  await playRound(2, [ada, "Rock"], [fresh, "Rock"]);
  await expectScores(ada, 1, 1, 0);
  await expect(ada.locator(".far .note")).toBeEmpty();
  await ada.getByRole("link", { name: "Lobby", exact: true }).click();
  await expect(button(ada, "Challenge Bo")).toBeVisible();
});

test("a player on another screen is still present, and is offered the way back", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  await bo.goto("/play/rpsls");
  await expect(bo.getByText("Your match with \u2068Ada\u2069 is on")).toBeVisible();
  await expect(ada.locator(".far .note")).toBeEmpty();
  await bo.getByRole("link", { name: "Return to match" }).click();
  await expect(bo).toHaveURL(ada.url());
});

test.describe(() => {
  test.use({ grace: "2s" });

  test("a player who stays away is counted down and forfeits", async ({ visit }) => {
    const [ada, bo] = await startMatch(visit);
    const notes = await recordTexts(ada.locator(".far .note"));
    await bo.close();
    await expect(reveal(ada)).toHaveAccessibleName("Match over: You win the match! Bo forfeited");
    expect(await notes()).toMatch(/Away: forfeits in [12] s/);
  });
});
