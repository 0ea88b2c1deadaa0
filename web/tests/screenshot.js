import { fileURLToPath } from "node:url";
import { playRound, prompt, startMatch } from "./support/duel.js";
import { expect, test } from "./support/fixtures.js";

test("take the README's screenshot", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, {
    viewport: { width: 1120, height: 770 },
    reducedMotion: "reduce",
  });
  await playRound(1, [ada, "Paper"], [bo, "Lizard"]);
  await playRound(2, [ada, "Scissors"], [bo, "Paper"]);
  await playRound(3, [ada, "Spock"], [bo, "Rock"]);
  await expect(prompt(ada)).toHaveText("Round 4: pick your shape");
  await ada.mouse.move(0, 0);
  await ada.screenshot({ path: fileURLToPath(new URL("../../docs/images/throwdown.png", import.meta.url)) });
});
