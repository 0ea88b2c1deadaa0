import { expectAccessible } from "../../support/a11y.js";
import {
  button,
  DESKTOP,
  expect,
  expectNoSidewaysScroll,
  nameField,
  PHONE,
  recordTexts,
  rename,
  test,
} from "../../support/fixtures.js";
import {
  bestLanding,
  drawnBoard,
  expectDrawn,
  paints,
  placed,
  press,
  recordPaints,
  start,
  wiretap,
} from "../../support/tetris.js";

const EMPTY = Array(24).fill("..........");
const replayLink = (page) => page.getByRole("link", { name: "Watch the replay" });

test.describe("with gravity held", () => {
  test.use({ tick: "1h" });

  test("the button stands above an empty grid, and the three arrows move the piece", async ({ visit }) => {
    const tap = wiretap();
    const page = await visit("/play/tetris", { before: tap.before });
    const canvas = page.locator(".well canvas");
    for (const part of [button(page, "Start game"), canvas]) await expect(part).toBeInViewport({ ratio: 1 });
    const [above, below] = [await button(page, "Start game").boundingBox(), await canvas.boundingBox()];
    expect(above.y + above.height).toBeLessThanOrEqual(below.y);
    expect(await drawnBoard(page)).toEqual(EMPTY);

    await start(page);
    await expectDrawn(page, tap);
    const { y } = tap.state.piece;
    for (const key of ["ArrowUp", "Space", "x"]) await page.keyboard.press(key);
    await press(page, "ArrowRight", 3);
    await press(page, "ArrowLeft", 1);
    await press(page, "ArrowDown", 5);
    await expect.poll(() => tap.state.piece).toMatchObject({ x: 2, y: y + 5 });
    expect(tap.sent.filter(({ op }) => op === "act")).toHaveLength(9);
    await expectDrawn(page, tap);
  });

  test("arrows do not scroll the page, and in the name field they move only the caret", async ({ visit }) => {
    const tap = wiretap();
    const page = await visit("/play/tetris", {
      name: "Ada",
      before: tap.before,
      viewport: { width: 400, height: 500 },
    });
    await start(page);
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeGreaterThan(600);
    const { y } = tap.state.piece;
    await press(page, "ArrowDown", 8);
    await press(page, "ArrowRight", 3);
    await expect.poll(() => tap.state.piece).toMatchObject({ x: 3, y: y + 8 });
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await nameField(page).press("End");
    await press(page, "ArrowLeft", 2);
    expect(await nameField(page).evaluate((input) => input.selectionStart)).toBe(1);
    await rename(page, "Bo");
    await page.keyboard.press("ArrowDown");
    await expect.poll(() => tap.state.piece).toMatchObject({ x: 3, y: y + 9 });
    await page.getByLabel("Link for spectators").press("ArrowRight");
    await expect.poll(() => tap.state.piece.x).toBe(4);
  });

  test("board and buttons fit a small phone, and the buttons play", async ({ visit }) => {
    const tap = wiretap();
    const page = await visit("/play/tetris", { ...PHONE, before: tap.before });
    await start(page);
    await button(await visit("/"), `Challenge ${await nameField(page).inputValue()}`).click();
    await expect(button(page, "Accept")).toBeInViewport();
    for (const part of [".well canvas", ".pad"])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
    const { y } = tap.state.piece;
    for (const move of ["Right", "Right", "Down", "Left"]) await button(page, move).tap();
    await expect.poll(() => tap.state.piece).toMatchObject({ x: 1, y: y + 1 });
    await expectDrawn(page, tap);
    await expectNoSidewaysScroll(page);
  });

  test("a spectator sees the game as it stands, is counted, and cannot move", async ({ visit }) => {
    const [played, watched] = [wiretap(), wiretap()];
    const ada = await visit("/play/tetris?profile=2", { name: "Ada", before: played.before });
    await start(ada);
    await press(ada, "ArrowRight", 4);
    await expect.poll(() => played.state.piece.x).toBe(4);

    const fan = await visit("/", { before: watched.before });
    await fan.getByRole("link", { name: /Ada Tetris/ }).click();
    await expectDrawn(fan, played);
    await expect(ada.getByLabel("Link for spectators")).toHaveValue(fan.url());
    await expect(ada.getByText("works only on this machine")).toBeVisible();
    await expect(ada.locator(".watchers")).toHaveText("1 watching");
    await expect(fan).toHaveTitle(/^\u2068Ada\u2069 plays Tetris/);

    await press(fan, "ArrowLeft", 2);
    await ada.keyboard.press("ArrowRight");
    await expect.poll(() => watched.state.piece.x).toBe(5);
    await expectDrawn(fan, played);
    expect(watched.sent.filter(({ op }) => op === "act")).toEqual([]);

    await ada.getByRole("link", { name: "Lobby", exact: true }).click();
    await expect(fan.locator(".stamp")).toHaveText("Paused");
    await ada.goBack();
    await expect(fan.locator(".stamp")).toBeHidden();
    await fan.close();
    await expect(ada.locator(".watchers")).toHaveText("0 watching");
  });
});

test.describe("with fast gravity", () => {
  test.use({ tick: "25ms" });

  for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`on a ${size} game over is announced and links its replay, and a spectator stays`, async ({
      visit,
    }) => {
      const tap = wiretap();
      const ada = await visit("/play/tetris", { ...device, before: tap.before });
      await expect(ada.getByLabel("Link for spectators")).toHaveValue(/\/watch\//);
      const fan = await visit(await ada.getByLabel("Link for spectators").inputValue(), device);
      await expect(fan.locator(".state")).toHaveText("Waiting for the start");
      await expectAccessible(ada);
      await ada.keyboard.press("Enter");
      for (const page of [ada, fan]) {
        await expect(page.locator(".stamp")).toHaveText("Game over", { timeout: 30_000 });
        await expect(page.locator("#announcer")).toContainText("Game over");
        await expect(replayLink(page)).toHaveAttribute("href", new RegExp(`/replay/${tap.record}$`));
        await expectDrawn(page, tap);
        await expectAccessible(page);
      }
      await expect(button(fan, "New Game")).toBeHidden();
      await expect(button(ada, "New Game")).toBeFocused();
      const states = await recordTexts(fan.locator(".state")); // the next game is over in two seconds
      await Promise.all([replayLink(ada).waitFor({ state: "hidden" }), ada.keyboard.press("Enter")]);
      await expect.poll(states).toMatch(/^Live$/m);
    });
  }

  test("a filled row is cleared, with a flash unless motion is reduced", async ({ visit, relay }) => {
    test.slow(); // the pieces are random, so it may take more than one game
    const tap = wiretap();
    const page = await visit(`${relay.url}/play/tetris`, { before: tap.before });
    const cleared = () => 4 * (tap.state.piece.n - 1) - placed(tap.state);
    const until = (done) => expect.poll(done, { intervals: [10] }).toBe(true);
    const link = page.getByLabel("Link for spectators");
    await expect(link).toHaveValue(/\/watch\//);
    const calm = await visit(await link.inputValue(), { reducedMotion: "reduce" });
    for (const each of [page, calm]) await recordPaints(each);
    await start(page);
    while (cleared() === 0) {
      const { n, x } = tap.state.piece;
      await press(page, "ArrowRight", bestLanding(tap.state).x - x);
      await until(() => tap.state.piece.n !== n || tap.status === "over");
      if (tap.status !== "over" || cleared() > 0) continue;
      await button(page, "New Game").click();
      await until(() => tap.status === "playing");
    }
    relay.silence(); // holds the picture still
    await expectDrawn(page, tap);
    expect(cleared() % 10).toBe(0);
    const flashed = async (each) => (await paints(each)).some(({ flash }) => flash);
    await expect.poll(() => flashed(page)).toBe(true);
    expect(await paints(calm)).not.toEqual([]);
    expect(await flashed(calm)).toBe(false);
  });
});

test.describe("when the player's network goes silent", () => {
  test.use({ tick: "500ms", outages: true });

  test("the game pauses, resumes where it was, and the dead socket holds no seat", async ({
    visit,
    relay,
  }) => {
    const [played, watched] = [wiretap(), wiretap()];
    const ada = await visit(`${relay.url}/play/tetris`, { before: played.before });
    const link = ada.getByLabel("Link for spectators");
    await expect(link).toHaveValue(/\/watch\//);
    const fan = await visit(new URL(await link.inputValue()).pathname, { before: watched.before });
    await start(ada);

    relay.silence();
    await expect(fan.locator(".stamp")).toHaveText("Paused");
    const { piece } = watched.state;
    const lastSeen = played.state.piece;
    expect(piece.n).toBe(lastSeen.n);
    expect(piece.y - lastSeen.y, "rows fallen unsteered, at two a second").toBeLessThanOrEqual(12);
    await expect.poll(relay.waiting, { timeout: 20_000 }).toBeGreaterThan(0);
    expect(watched.state.piece).toEqual(piece);

    relay.restore();
    for (const page of [ada, fan])
      await expect(page.locator(".tetris")).toHaveAttribute("data-status", "playing");
    await expect(ada.locator(".state")).toBeVisible();
    await ada.keyboard.press("ArrowRight");
    await expect.poll(() => watched.state.piece.x).toBe(1);
    await ada.getByRole("link", { name: "Lobby", exact: true }).click();
    await expect(fan.locator(".stamp")).toHaveText("Paused");
  });
});

test.describe("with a public address", () => {
  test.use({ env: { THROWDOWN_PUBLIC_URL: "http://party.test:8080" } });

  test("the spectators' link uses it", async ({ page, daemon }) => {
    await page.goto(`${daemon.url}/play/tetris`);
    await expect(page.getByLabel("Link for spectators")).toHaveValue(
      /^http:\/\/party.test:8080\/watch\/[\w-]+$/,
    );
    await expect(page.getByText("works only on this machine")).toBeHidden();
  });
});
