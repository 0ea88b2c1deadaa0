import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { button, expect, expectNoSidewaysScroll, PHONE } from "../support/fixtures.js";
import { link } from "../support/lobby.js";
import { programIn, testOn } from "../support/site.js";

const test = testOn("docs/snake");
test.use({ delay: 150, outages: true });

/** Four large canvases would starve a small machine. */
const SMALL = { viewport: { width: 900, height: 450 } };
const LONG = { timeout: 40_000 };
const arena = (page) => page.getByRole("img", { name: /^Snake\./ });
const picture = (page) => arena(page).evaluate((canvas) => canvas.toDataURL());
const ranks = (page) =>
  page
    .locator(".roster li")
    .evaluateAll((rows) => rows.map((row) => `${row.dataset.rank} ${row.querySelector("bdi").textContent}`));

async function reload(page) {
  await expect(arena(page)).toBeVisible(LONG);
  await page.reload();
  await expect(arena(page)).toHaveAccessibleName(/You \d/, LONG);
}

async function swipeUp(touch) {
  for (const [type, ...touchPoints] of [
    ["touchStart", { x: 160, y: 400 }],
    ["touchMove", { x: 160, y: 360 }],
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}

/** No turn is sent during the countdown or after a crash, so this tries until one is. */
async function turn(page, steer) {
  await expect(async () => {
    await steer();
    expect(page.turns).toBeGreaterThan(0);
  }).toPass({ intervals: [250], ...LONG });
}

function countTurns(page) {
  page.turns = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => (page.turns += Number(payload.includes('"step"')))),
  );
}

test("four browsers and two bots play snake through a reload and a kill", async ({
  visit,
  daemon,
  relay,
}, info) => {
  test.slow();
  const ada = await visit("/", { name: "Ada", before: countTurns, ...SMALL });
  await ada.getByLabel("Speed").selectOption("Easy");
  await ada.getByLabel("Time").selectOption("30 seconds");
  await ada.locator(".invite").click();
  const invite = new URL(await ada.getByLabel("Invite link", { exact: true }).inputValue()).pathname;
  const [phone, far, di] = await Promise.all([
    visit(invite, { name: "Bo", before: countTurns, ...PHONE }),
    visit(relay.url + invite, { name: "Cy", before: countTurns, ...SMALL }),
    visit(invite, { name: "Di", ...SMALL }),
  ]);
  const players = [ada, phone, far, di];
  for (const [index, guest] of [phone, far, di].entries()) {
    await guest.locator(".actions .accept").click();
    await expect(guest.locator(".roster li")).toHaveCount(index + 2);
  }
  for (const seated of [5, 6]) {
    await button(ada, "Add a bot").click();
    await expect(ada.locator(".roster li")).toHaveCount(seated);
  }
  const touch = await phone.context().newCDPSession(phone);

  // The game's clock runs until the kill, so the players act side by side.
  await button(ada, "Start game").click();
  await Promise.all([
    turn(ada, () => ada.keyboard.press("ArrowUp")),
    turn(phone, () => swipeUp(touch)),
    turn(far, () => far.keyboard.press("s")),
    reload(di),
  ]);
  await expect(ada.locator(".curtain")).toBeHidden();
  await daemon.stop("SIGKILL");
  await daemon.start();
  await expect(ada.locator(".curtain")).toBeVisible(LONG);
  await expect(ada.locator(".curtain")).toBeHidden(LONG);
  for (const page of players) await expect(page.locator(".outcome")).toBeVisible(LONG);
  const seen = await ranks(ada);
  for (const page of players) expect(await ranks(page)).toEqual(seen);
  await expectNoSidewaysScroll(phone);

  await link(ada, "Watch the replay").click();
  await expect(button(ada, "Pause")).toBeVisible();
  const opening = await picture(ada);
  await expect.poll(() => picture(ada)).not.toBe(opening);
  await ada.getByLabel("Speed").selectOption("8");
  await expect(ada.locator(".ending")).toBeVisible();

  const record = await (await ada.request.get(ada.url().replace("/replay/", "/api/records/"))).json();
  const recorded = Object.entries(record.players).map(
    ([seat, { name }]) => `${record.result.ranks[seat]} ${name}`,
  );
  expect(recorded).toHaveLength(6);
  expect(recorded.sort()).toEqual(seen.sort());
  const file = info.outputPath("record.json");
  await writeFile(file, JSON.stringify(record));
  const verdict = execFileSync(programIn("docs/snake"), ["-verify", file]);
  expect(`${verdict}`).toBe("The record is verified.\n");
});

test("a latecomer gets a snake in the running game", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada", ...SMALL });
  await ada.locator(".invite").click();
  const invite = new URL(await ada.getByLabel("Invite link", { exact: true }).inputValue()).pathname;
  await button(ada, "Add a bot").click();
  await expect(ada.locator(".roster li")).toHaveCount(2);
  await button(ada, "Start game").click();
  await expect(arena(ada)).toHaveAccessibleName(/You \d/, LONG);

  const bo = await visit(invite, { name: "Bo", before: countTurns, ...SMALL });
  await bo.locator(".actions .accept").click();
  await expect(arena(ada)).toHaveAccessibleName(/Bo \d/, LONG);
  await turn(bo, async () => {
    for (const key of ["ArrowUp", "ArrowLeft"]) await bo.keyboard.press(key);
  });
});
