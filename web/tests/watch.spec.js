import { expectAccessible } from "./support/a11y.js";
import { expectIdle, expectScores, playRound, reveal, startMatch } from "./support/duel.js";
import { button, DESKTOP, expect, PHONE, test } from "./support/fixtures.js";

const picture = (canvas) => canvas.evaluate((canvas) => canvas.toDataURL());

/** Starts a Tetris game for each name, on sockets that keep no cookie. */
async function startGames(browser, server, names) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`${server}/healthz`);
  for (const name of names) {
    await context.clearCookies();
    await page.evaluate(async (name) => {
      const socket = new WebSocket(`ws://${location.host}/ws`);
      const send = (message) => socket.send(JSON.stringify(message));
      window.players = { ...window.players, [name]: socket };
      await new Promise((started) => {
        socket.onopen = () => send({ id: 1, op: "name", name });
        socket.onmessage = ({ data }) => {
          const { re, topic } = JSON.parse(data);
          if (re === 1) send({ id: 2, op: "open", game: "tetris" });
          if (re === 2) send({ id: 3, op: "start", topic });
          if (re === 3) started();
        };
      });
    }, name);
  }
  return { quit: (name) => page.evaluate((name) => window.players[name].close(), name), context };
}

/** Answers for the frames route, in a page that may log the failed request. */
async function openReplay(page, server, answers) {
  await page.route("**/frames", (route) => route.fulfill(answers.shift()));
  await page.goto(`${server}/replay/any`);
}

const rows = Object.fromEntries(Array.from({ length: 20 }, (_, y) => [y, ".........."]));
const LONG_FILM = {
  view: { game: "tetris", status: "playing", seats: { a: { id: "p1", name: "Ada" } }, state: { rows } },
  frames: Array.from({ length: 600 }, (_, i) => ({
    ms: 1000 * (i + 1),
    patch: { state: { piece: { kind: "O", x: i % 7, y: i % 17, n: 1 } } },
  })),
  truncated: true,
};

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`the wall shows 12 live boards on one socket, most watched first, and refills (${size})`, async ({
    visit,
    browser,
    server,
  }) => {
    let sockets = 0;
    const page = await visit("/watch", {
      ...device,
      before: (page) => page.on("websocket", () => sockets++),
    });
    await expect(page.getByText("Nobody is playing Tetris")).toBeVisible();
    const everyone = Array.from({ length: 13 }, (_, i) => `${"W".repeat(i)}Player ${i}`);
    const games = await startGames(browser, server, everyone);
    const names = page.locator(".tile bdi");
    await expect(page.locator(".tile .audience")).toHaveText(Array(12).fill("1 watching"));
    const shown = await names.allTextContents();
    await games.quit(shown[0]);
    await expect(
      page.getByText(
        everyone.find((name) => !shown.includes(name)),
        { exact: true },
      ),
    ).toBeVisible();
    await expect(names).toHaveCount(12);

    await visit(
      await page.locator(".tile", { has: page.getByText(shown[11], { exact: true }) }).getAttribute("href"),
    );
    await expect(names.first()).toHaveText(shown[11]);
    const board = page.locator(".tile canvas").first();
    const before = await picture(board);
    await expect.poll(() => picture(board)).not.toBe(before);
    await expectAccessible(page);
    await page.locator(".tile").first().press("Enter");
    await expect(page).toHaveTitle(new RegExp(shown[11]));
    expect(sockets).toBe(1);
    await games.context.close();
  });

  test(`a match is watched from the wall with its picks hidden, then replayed (${size})`, async ({
    visit,
  }) => {
    const [ada, bo] = await startMatch(visit);
    const fan = await visit("/watch", device);
    await fan.locator(".bout").click();
    await button(ada, "Spock").click();
    await expect(fan.locator(".near .note")).toHaveText("Picked");
    await expect(reveal(fan)).not.toHaveAccessibleName(/Spock/);
    await button(bo, "Rock").click();
    await playRound(2, [ada, "Rock"], [bo, "Lizard"]);
    await playRound(3, [ada, "Scissors"], [bo, "Paper"]);
    await fan.getByRole("link", { name: "Watch the replay" }).click();
    await expect(fan).toHaveURL(/replay/);
    await fan.getByLabel("Speed").selectOption("8");
    await expect(reveal(fan)).toHaveAccessibleName(/Ada wins the match!/);
    await expect(fan.locator(".strip li")).toHaveCount(3);
    await expectIdle(fan);
    await expectAccessible(fan);
    await fan.getByLabel("Position").press("Home");
    await expectScores(fan, 0, 0, 0);
    await expect(fan.locator(".strip")).toBeHidden();
  });

  test.describe(() => {
    test.use({ tick: "10ms" });

    test(`a Tetris game is replayed from its game-over screen (${size})`, async ({ visit }) => {
      const page = await visit("/play/tetris", device);
      await button(page, "Start game").click();
      await page.getByRole("link", { name: /replay/i }).click();
      await expect(page.locator(".replay-board .ended")).toBeVisible();
      await expect(button(page, "Play")).toBeInViewport({ ratio: 1 });
      await expect(page.locator(".truncated")).toBeHidden();
      await expectAccessible(page);
      await page.getByLabel("Position").press("Home");
      await expect(page.locator(".replay-board .ended")).toBeHidden();
    });
  });
}

test("a replay plays, pauses, seeks and changes speed, and says if it is cut short", async ({
  page,
  server,
}) => {
  await page.clock.install();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openReplay(page, server, [{ json: LONG_FILM }]);
  const clock = page.locator(".clock");
  await expect(page.getByText("the replay stops before its end")).toBeVisible();
  await page.clock.pauseAt(Date.now() + 60_000);
  await expect(clock).toHaveText("0:00 / 10:00");
  await button(page, "Play").click();
  await page.clock.runFor(2100);
  await expect(clock).toHaveText("0:02 / 10:00");
  await page.getByLabel("Speed").selectOption("4");
  await page.clock.runFor(1000);
  await button(page, "Pause").click();
  await page.clock.runFor(2000);
  await expect(clock).toHaveText("0:06 / 10:00");

  const boardAt = async (seconds) => {
    await page.getByLabel("Position").fill(`${seconds * 1000}`);
    await page.clock.runFor(50);
    return picture(page.locator("canvas"));
  };
  const period = 7 * 17;
  expect(await boardAt(400)).toBe(await boardAt(400 - 3 * period));
  expect(await boardAt(400)).not.toBe(await boardAt(399));
  await button(page, "Play").press("ArrowRight");
  await expect(clock).toHaveText("6:44 / 10:00");
});

test("an unknown replay says so, and an unavailable one can be tried again", async ({ page, server }) => {
  await page.goto(`${server}/replay/nosuchrecord`);
  await expect(page.getByText("There is no such replay.")).toBeVisible();
  await expect(button(page, "Try again")).toBeHidden();
  await openReplay(page, server, [{ status: 503 }, { json: LONG_FILM }]);
  await expect(page.getByText("cannot be loaded at the moment")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Try again").click();
  await expect(button(page, "Pause")).toBeVisible();
});
