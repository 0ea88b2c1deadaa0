import { button, expect } from "./fixtures.js";
import { bestLanding, press } from "./tetris.js";

export const ownBoard = (page) => page.getByRole("list", { name: "Your board" }).getByRole("img");
export const roster = (page) => page.getByRole("list", { name: "Players" }).getByRole("listitem");

/** Makes a room from the lobby, and returns its link. */
export async function makeRoom(page) {
  await button(page, "Make a room: Battle").click();
  const link = page.getByLabel("Invite link", { exact: true });
  await expect(link).toHaveValue(/join/);
  return link.inputValue();
}

export async function addBots(page, bots) {
  const seated = await roster(page).count();
  for (let added = 1; added <= bots; added++) {
    await button(page, "Add a bot").click();
    await expect(roster(page)).toHaveCount(seated + added);
  }
}

/** Places a piece from what a screen reader is told of the board. Resolves with false once there is none to place. */
export async function placePiece(page, move = (name, times) => press(page, `Arrow${name}`, times)) {
  const [label] = await ownBoard(page).evaluateAll((boards) => boards.map(({ ariaLabel }) => ariaLabel));
  const [, kind, column, heights] = label?.match(/^(.) piece at column (\d+).*heights: (.*)/) ?? [];
  if (!kind) return false;
  const line = (y) => heights.split(" ").map((height) => (20 - y <= height ? "#" : "."));
  const { x } = bestLanding({ rows: Array.from({ length: 20 }, (_, y) => line(y)), piece: { kind } });
  await move(x < column - 1 ? "Left" : "Right", Math.abs(x - column + 1));
  await move("Down", 20);
  return true;
}
