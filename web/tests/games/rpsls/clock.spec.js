import { expectAccessible } from "../../support/a11y.js";
import { expectScores, playRound, reveal } from "../../support/duel.js";
import { button, expect, PHONE, test } from "../../support/fixtures.js";
import { invite } from "../../support/lobby.js";

test("a clock is offered, runs, decides a round and ends a match that nobody plays", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const field = ada.getByLabel("Seconds to pick");
  await field.fill("0");
  await field.blur();
  await expect(field).toHaveValue("");
  await expect(field).toHaveAttribute("placeholder", "no limit");
  await field.fill("3");
  const bo = await visit(await invite(ada), { name: "Bo", ...PHONE });
  await expect(bo.locator(".terms")).toContainText("Seconds to pick: 3");
  await bo.getByRole("button", { name: /Accept|Join/ }).click();

  await playRound(1, [ada, "Rock"]);
  for (const page of [ada, bo]) await expect(page.getByRole("timer")).toHaveText(/Time left to pick:\s+\d s/);
  await expect(bo.locator(".strip li").first()).toContainText("No pick against Rock. Ada wins.", {
    timeout: 15_000,
  });
  await expect(reveal(ada)).toHaveAccessibleName(/You win the match! Nobody picked for two rounds/, {
    timeout: 15_000,
  });
  await expectScores(bo, 0, 2, 1);
  await expect(bo.getByRole("timer")).toBeHidden();
  await expectAccessible(bo);

  await bo.getByRole("link", { name: /replay/i }).click();
  await button(bo, "Pause").click();
  const position = bo.getByLabel("Position");
  await position.press("End");
  await expect(reveal(bo)).toHaveAccessibleName(/Ada wins the match! Nobody picked for two rounds/);
  await position.fill(`${Number(await position.inputValue()) - 3000}`); // each wait is shortened to 2 s
  await expect(reveal(bo)).toHaveAccessibleName("Round 1: Ada wins! Bo did not pick in time");
});
