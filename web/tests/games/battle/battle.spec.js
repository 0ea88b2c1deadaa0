import { execFileSync } from "node:child_process";
import { expectAccessible } from "../../support/a11y.js";
import { addBots, makeRoom, ownBoard, placePiece, roster } from "../../support/battle.js";
import { button, expect, PHONE, recordTexts, resize, test } from "../../support/fixtures.js";
import { link } from "../../support/lobby.js";
import { expectReconnecting } from "../../support/outage.js";

const boards = (page) => page.locator(".battle canvas");
const curtain = (page) => page.locator(".curtain");

/** Each board's label, which at the end has its player's name and place. */
const labels = (page) => boards(page).evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));

/** Such as "2nd Ada", best first. */
const ranking = (page) =>
  roster(page).evaluateAll((rows) =>
    rows.map((row) => `${row.querySelector(".rank").textContent} ${row.querySelector("bdi").textContent}`),
  );

/** Taps a button of the pad a few times. It has no size once the player is out. */
const tapping = (page) => async (name, times) => {
  for (let tap = 0; tap < Math.min(times, 9); tap++) {
    const box = await page.locator(`.pad [aria-label=${name}]`).boundingBox();
    if (box?.width) await page.touchscreen.tap(box.x + 20, box.y + 20);
  }
};

test.describe("through a link", () => {
  // The game is slow until the kill, so that it cannot end first on a busy machine.
  test.use({ tick: "2s", delay: 150, outages: true });

  test("four people and two bots play to the end, through a reload and a kill", async ({
    visit,
    relay,
    daemon,
  }) => {
    test.slow();
    const ada = await visit("/", { name: "Ada" });
    const { pathname } = new URL(await makeRoom(ada));
    const [bo, cy, di] = await Promise.all([
      visit(pathname, { name: "Bo", ...PHONE }),
      visit(relay.url + pathname, { name: "Cy" }),
      visit(pathname, { name: "Di" }),
    ]);
    const pages = [ada, bo, cy, di];
    const all = (step) => Promise.all(pages.map(step));
    await Promise.all([bo, cy, di].map((page) => button(page, "Join").click()));
    await all((page) => expect(roster(page)).toHaveCount(4));
    await addBots(ada, 2);
    await button(ada, "Start game").click();
    await all((page) => expect(boards(page)).toHaveCount(6));

    await all((page) => (page === bo ? tapping(page)("Right", 1) : page.keyboard.press("ArrowRight")));
    await di.reload();
    await expect(ownBoard(di)).toHaveAccessibleName(/piece at column/);

    await daemon.stop("SIGKILL");
    await expectReconnecting(...pages);
    const curtains = await all((page) => recordTexts(curtain(page)));
    await daemon.start("--tick", "350ms");
    for (const texts of curtains) await expect.poll(texts, { timeout: 20_000 }).toContain("Get ready");
    await all((page) => expect(curtain(page)).toBeHidden());

    const play = (page) => placePiece(page, page === bo ? tapping(page) : undefined);
    await all(async (page) => {
      await expect.poll(() => play(page), { intervals: [600], timeout: 60_000 }).toBe(false);
      await expect(link(page, "Watch the replay")).toBeVisible({ timeout: 60_000 });
    });
    const ranks = await ranking(ada);
    expect(ranks).toEqual(Array(6).fill(expect.stringMatching(/^[1-6]\w\w \w/)));
    await all((page) => expect.poll(() => ranking(page)).toEqual(ranks));
    await expect
      .poll(() => labels(ada))
      .toEqual(Array(6).fill(expect.stringMatching(/: (out, )?[1-6]\w\w,/)));
    const ending = await labels(ada);
    await all((page) => expect.poll(() => labels(page)).toEqual(ending));

    await di.goto(await link(di, "Watch the replay").evaluate(({ href }) => href));
    await expect.poll(() => labels(di)).toEqual(Array(6).fill(expect.stringContaining(" high, ")));
    await di.getByLabel("Speed").selectOption("8");
    await expect(di.locator(".missile").first()).toBeAttached();
    await expect.poll(() => labels(di), { timeout: 20_000 }).toEqual(ending);
    const record = await (await di.request.get(di.url().replace("replay", "api/records"))).json();
    const movers = new Set(record.inputs.filter(({ kind }) => kind === "move").map(({ seat }) => seat));
    expect(movers.size, "seats whose moves reached the server").toBe(6);
    const verdict = execFileSync(process.env.THROWDOWN_TEST_BINARY, ["verify", di.url()], {
      encoding: "utf8",
    });
    expect(verdict).toMatch(/^Confirmed: replayed \d+ inputs of Battle/);
  });
});

test.describe("with no ticks", () => {
  test.use({ tick: "1h" });

  test("eight boards and the buttons fit a phone either way up", async ({ visit }) => {
    const page = await visit("/", PHONE);
    await makeRoom(page);
    await addBots(page, 7);
    await button(page, "Start game").click();
    await expect(boards(page)).toHaveCount(8);
    const { width, height } = PHONE.viewport;
    for (const size of [PHONE.viewport, { width: height, height: width }]) {
      await resize(page, size);
      for (const part of await page.locator(".battle :is(canvas, button)").all())
        await expect(part).toBeInViewport({ ratio: 0.99 });
      for (const name of ["Left", "Down", "Right"]) await button(page, name).click({ trial: true }); // nothing covers it
      await expectAccessible(page);
    }
  });

  test("a stranger finds the game on the wall, and watches a move", async ({ visit }) => {
    const ada = await visit("/", { name: "Ada" });
    await makeRoom(ada);
    await addBots(ada, 1);
    await button(ada, "Start game").click();
    const stranger = await visit("/watch");
    await expect(stranger.locator(".bout canvas")).toHaveCount(2);
    await stranger.locator(".bout").click();
    await expect(stranger).toHaveURL(/\/watch\/\w+/);
    await expect(boards(stranger)).toHaveCount(2);
    await expect(button(stranger, "Left")).toBeHidden();

    await expect(curtain(ada)).toBeHidden();
    const picture = () =>
      boards(stranger)
        .first()
        .evaluate((canvas) => canvas.toDataURL());
    const before = await picture();
    await placePiece(ada);
    await expect.poll(picture).not.toBe(before);
  });

  test("a move is drawn and spoken before the server has it", async ({ visit, relay }) => {
    const page = await visit(relay.url);
    await button(page, "Play bots: Battle").click();
    await expect(page.locator(".commentary")).toHaveText(/^[OISZLJT]\. Heights( 0){10}$/);
    await expect(curtain(page)).toBeHidden();
    relay.silence();
    await page.keyboard.press("ArrowRight");
    await expect(ownBoard(page)).toHaveAccessibleName(/column 2, above the grid/);
    await expect(page.locator(".commentary")).toHaveText("Column 2");
  });
});

test.describe("against bots", () => {
  test.use({ tick: "150ms" });

  test("a player who asks for less motion is warned and told in words, and watches on once out", async ({
    visit,
  }) => {
    const page = await visit("/", { reducedMotion: "reduce" });
    await page.evaluate(() => {
      const seen = Object.assign(window, { said: new Set(), animations: 0 });
      new MutationObserver(() => {
        seen.animations += document.querySelector(".battle")?.getAnimations({ subtree: true }).length ?? 0;
        for (const line of document.querySelectorAll("#announcer, .feed, .own-well .caption"))
          seen.said.add(line.textContent);
      }).observe(document.body, { subtree: true, childList: true });
    });
    await button(page, "Play bots: Battle").click();
    await expect(page.locator(".battle-well.yours.out")).toBeVisible({ timeout: 30_000 });
    await expect(button(page, "Left")).toBeHidden();
    await expect(page.getByRole("list", { name: "Boards" }).getByRole("img")).toHaveCount(4);
    const said = await page.evaluate(() => [...window.said].join("\n"));
    expect(said).toMatch(/sent \d rows to /);
    expect(said).toContain("The floor rises in 5.");
    expect(said).toMatch(/▲ \d rows? in \d/);
    expect(await page.evaluate(() => window.animations)).toBe(0);
  });
});
