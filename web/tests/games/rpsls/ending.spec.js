import { expectAccessible } from "../../support/a11y.js";
import { expectScores, playRound, prompt, reveal, startMatch } from "../../support/duel.js";
import { button, expect, test } from "../../support/fixtures.js";
import { invite } from "../../support/lobby.js";

const banner = (page) => page.locator(".absence");
const dialog = (page) => page.getByRole("dialog");

test("an opponent who has not arrived is explained, and the Leave dialog follows events", async ({
  visit,
}) => {
  const ada = await visit("/", { name: "Ada" });
  const link = await invite(ada);
  await ada.goto("about:blank");
  const bo = await visit(link, { name: "Bo" });
  await bo.getByRole("button", { name: /Accept|Join/ }).click();
  await expect(banner(bo)).toHaveText("Ada has not arrived. You can wait, or leave: nobody loses.");
  await button(bo, "Leave match").click();
  await expect(dialog(bo)).toContainText("Leaving now ends it with no winner");
  await expectAccessible(bo);

  await ada.goto(bo.url());
  await expect(dialog(bo)).toContainText("Leaving forfeits it");
  await expect(banner(bo)).toBeHidden();
  await button(ada, "Leave match").click();
  await button(ada, "Leave and forfeit").click();
  await expect(reveal(bo)).toHaveAccessibleName(/You win the match!/);
  await expect(dialog(bo)).toBeHidden();
});

test("a player who arrives after the other gave up waiting is told so", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const link = await invite(ada);
  await ada.goto("about:blank");
  const bo = await visit(link, { name: "Bo" });
  await bo.getByRole("button", { name: /Accept|Join/ }).click();
  await button(bo, "Leave match").click();
  const match = bo.url();
  await button(bo, "Leave with no winner").click();
  await expect(bo).toHaveURL("/");
  await ada.goto(match);
  await expect(banner(ada)).toHaveText("Bo gave up waiting, so nobody wins.");
});

test.describe(() => {
  test.use({ grace: "1s" });

  test("a player who forfeited while away is told why", async ({ visit }) => {
    const [ada, bo] = await startMatch(visit);
    await bo.goto("about:blank");
    await expect(banner(ada)).toHaveText("Bo stayed away for too long, and forfeited the match.");
    await bo.goto(ada.url());
    await expect(banner(bo)).toHaveText("You stayed away for too long, and forfeited the match.");
  });
});

test("an offer of a rematch can be withdrawn, and lapses when its maker goes", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  for (const round of [1, 2, 3]) await playRound(round, [ada, "Paper"], [bo, "Rock"]);
  await button(ada, "Rematch").click();
  await expect(prompt(bo)).toHaveText("Ada wants a rematch!");
  await button(ada, "Withdraw offer").click();
  for (const page of [ada, bo]) await expect(prompt(page)).toHaveText("Another one?");
  await expect(button(ada, "Rematch")).toBeFocused();

  await button(bo, "Rematch").click();
  await expect(prompt(ada)).toHaveText("Bo wants a rematch!");
  await bo.close();
  await expect(ada.locator("#toast")).toContainText(/Bo.?’s rematch offer no longer stands/);
  await button(ada, "Rematch").click();
  await expect(prompt(ada)).toHaveText("Rematch offered, but Bo is away.");
  await expectScores(ada, 3, 0, 0);
});
