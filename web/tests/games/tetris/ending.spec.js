import { expect, test } from "../../support/fixtures.js";
import { press, start } from "../../support/tetris.js";
import { nextLabel, standIn } from "./stand-in.js";

test.use({ tick: "1h" });

test("moves that are on their way at game over are not drawn", async ({ visit }) => {
  const server = standIn();
  const page = await visit("/play/tetris", { before: server.before });
  const board = page.locator(".well canvas");
  await start(page);
  await server.takeOver();
  await press(page, "ArrowRight", 3);
  expect(await nextLabel(board)).toContain("column 4,");

  server.patch({ status: "over" });
  await expect(page.locator(".stamp")).toHaveText("Game over");
  expect(await nextLabel(board)).toContain("column 1,");
});
