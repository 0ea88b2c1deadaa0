import { ownBoard } from "../../support/battle.js";
import { button, expect, test } from "../../support/fixtures.js";
import { press } from "../../support/tetris.js";
import { nextLabel, standIn } from "../tetris/stand-in.js";

test.use({ tick: "1h" });

const curtain = (page) => page.locator(".curtain");

async function begin(visit) {
  const server = standIn();
  const page = await visit("/", { before: server.before, reducedMotion: "reduce" });
  await button(page, "Play bots: Battle").click();
  await expect(ownBoard(page)).toHaveAccessibleName(/column 1,/);
  await expect(curtain(page)).toBeHidden();
  await server.takeOver();
  return { page, server };
}

/** Pauses the game, and returns what lets it go on. */
async function countDown(page, server) {
  server.patch({ status: "paused", resumes_in: 1 });
  await expect(curtain(page)).toContainText("Get ready");
  return async () => {
    server.patch({ status: "playing", resumes_in: null });
    await expect(curtain(page)).toBeHidden();
  };
}

test("a key that is held through the countdown's end moves the piece", async ({ visit }) => {
  const { page, server } = await begin(visit);
  const resume = await countDown(page, server);
  await page.keyboard.down("ArrowRight");
  await page.clock.runFor(500);
  expect(await nextLabel(ownBoard(page))).toContain("column 1,");

  await resume();
  await page.clock.runFor(500);
  expect(await nextLabel(ownBoard(page))).toMatch(/column (8|9|10),/);
});

test("a hold from before a pause ends with it", async ({ visit }) => {
  const { page, server } = await begin(visit);
  await page.keyboard.down("ArrowRight");
  const resume = await countDown(page, server);
  await resume();
  await page.clock.runFor(500);
  expect(await nextLabel(ownBoard(page))).toContain("column 2,");
});

test("moves that are on their way when the player goes out are not drawn", async ({ visit }) => {
  const { page, server } = await begin(visit);
  const board = page.locator(".yours canvas");
  const picture = async () => {
    await page.clock.runFor(16);
    return board.evaluate((canvas) => canvas.toDataURL());
  };
  const unmoved = await picture();
  await press(page, "ArrowRight", 3);
  expect(await picture()).not.toBe(unmoved);

  // With no place yet the board keeps its size, so the pictures can be compared.
  server.patch({ state: { boards: { a: { out: true } } } });
  await expect(page.locator(".yours.out")).toBeVisible();
  expect((await picture()) === unmoved, "the piece is where the server left it").toBe(true);
});

test("a move that came too late, or found no link, puts no message over the controls", async ({ visit }) => {
  const { page, server } = await begin(visit);
  for (const [code, shown] of Object.entries({ not_allowed: "", offline: "", unavailable: "Refused." })) {
    await page.keyboard.press("ArrowRight");
    expect(await nextLabel(ownBoard(page))).toContain("column 2,");
    await server.refuse(code, "Refused.");
    await expect.poll(() => nextLabel(ownBoard(page))).toContain("column 1,");
    await expect(page.locator("#toast"), code).toHaveText(shown);
  }
});
