import { button, expect } from "./fixtures.js";

export const reveal = (page) => page.locator(".arena canvas");
export const prompt = (page) => page.locator(".prompt");

/** The scoreboard's numbers: the viewer's, the ties, the opponent's. */
export const scores = (page) => page.locator(".scoreboard .score");

export function expectScores(page, ...numbers) {
  return expect(scores(page)).toHaveText(numbers.map(String));
}

/** Opens the lobby as Ada and as Bo, and has her challenge him and him accept. */
export async function startMatch(visit, adaOptions, boOptions) {
  const ada = await visit("/", { name: "Ada", ...adaOptions });
  const bo = await visit("/", { name: "Bo", ...boOptions });
  await button(ada, "Challenge Bo").click();
  await button(bo, "Accept").click();
  for (const page of [ada, bo]) await expect(prompt(page)).toHaveText("Round 1: pick your shape");
  await expect(ada.locator(".far .note")).toBeEmpty();
  return [ada, bo];
}

export async function playRound(round, ...picks) {
  const asking = new RegExp(`^Round ${round}: (pick your shape|not sent, pick again)$`);
  for (const [page] of picks) await expect(prompt(page)).toHaveText(asking);
  await Promise.all(picks.map(([page, shape]) => button(page, shape).click()));
}

export async function restart(page) {
  await button(page, "Restart").click();
  await button(page, "Wipe the score").click();
}

/** Waits for ten frames in a row in which no canvas is painted. */
export function expectIdle(page) {
  const paints = async () => {
    const pen = CanvasRenderingContext2D.prototype;
    const { clearRect } = pen;
    let count = 0;
    pen.clearRect = function (...box) {
      count++;
      clearRect.apply(this, box);
    };
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    pen.clearRect = clearRect;
    return count;
  };
  return expect.poll(() => page.evaluate(paints)).toBe(0);
}
