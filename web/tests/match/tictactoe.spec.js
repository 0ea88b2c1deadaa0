import { expectAccessible } from "../support/a11y.js";
import { button, expect, PHONE } from "../support/fixtures.js";
import { link } from "../support/lobby.js";
import { testOn } from "../support/site.js";

const test = testOn("docs/tictactoe");
const turn = (page) => page.locator(".tictactoe p");

test("the guide's tic-tac-toe is played, watched and replayed from its one module", async ({ visit }) => {
  test.slow();
  const [ada, bo] = [
    await visit("/games/", { name: "Ada" }),
    await visit("/games/", { name: "Bo", ...PHONE }),
  ];
  for (const page of [ada, bo]) await button(page, "Find a match: Tic-tac-toe").click();
  await expect(turn(ada)).not.toBeEmpty();
  const fan = await visit("/games/watch");
  await expect(turn(fan)).toHaveText(/^[XO] to play: (Ada|Bo)$/);
  const players = (await turn(fan).textContent()).endsWith("Ada") ? [ada, bo] : [bo, ada];
  await expectAccessible(bo);
  await fan.locator(".bout").first().click();
  for (const [i, cell] of [1, 2, 5, 3, 9].entries()) {
    await expect(turn(players[i % 2])).toContainText("Your turn");
    await button(players[i % 2], `Cell ${cell}: free`).click();
  }
  await expect(players[0].locator(".outcome")).toHaveText("You win!");
  await link(fan, "Watch the replay").click();
  await fan.getByLabel("Position").press("End");
  await expect(fan.locator(".won")).toHaveCount(3);
});
