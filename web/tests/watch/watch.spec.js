import { expectAccessible } from "../support/a11y.js";
import { expectIdle, expectScores, playRound, reveal, startMatch } from "../support/duel.js";
import { button, DESKTOP, expect, LAN_HOST, nameField, PHONE, test } from "../support/fixtures.js";

const picture = (canvas) => canvas.evaluate((canvas) => canvas.toDataURL());

/** Where each element lies on the page, seen or not. */
const placesOf = (elements) =>
  elements.evaluateAll((all) =>
    all.map((element) => {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = element;
      return [offsetLeft, offsetTop, offsetWidth, offsetHeight];
    }),
  );

/** Opens a page whose `start` begins a Tetris game for each name, on sockets that keep no cookie. */
async function openArcade(browser, server) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`${server}/healthz`);
  async function start(names) {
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
  }
  return { start, quit: (name) => page.evaluate((name) => window.players[name].close(), name), context };
}

/** Answers for the frames route, in a page that may log the failed request. */
async function openReplay(page, server, answers) {
  await page.route("**/frames", (route) => route.fulfill(answers.shift()));
  await page.goto(`${server}/replay/any`);
}

const rows = Object.fromEntries(Array.from({ length: 20 }, (_, y) => [y, ".........."]));
const LONG_RECORDING = {
  view: { game: "tetris", status: "playing", seats: { a: { id: "p1", name: "Ada" } }, state: { rows } },
  frames: Array.from({ length: 600 }, (_, i) => ({
    ms: 1000 * (i + 1),
    patch: { state: { piece: { kind: "O", x: i % 7, y: i % 17, n: 1 } } },
  })),
  truncated: true,
};

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`the wall shows 12 live boards on one socket, and each keeps its place (${size})`, async ({
    visit,
    browser,
    server,
  }) => {
    test.slow(); // thirteen games run at once
    let sockets = 0;
    const page = await visit("/watch", {
      ...device,
      async before(page) {
        page.on("websocket", () => sockets++);
        await page.clock.install();
      },
    });
    await expect(page.getByText("Nobody is playing Tetris")).toBeVisible();
    const matchesAt = await page.locator(".bouts").boundingBox();
    const everyone = Array.from({ length: 13 }, (_, i) => `${"W".repeat(i)}Player ${i}`);
    const games = await openArcade(browser, server);
    await games.start(everyone.slice(0, 1));
    const [tiles, names] = [page.locator(".tile"), page.locator(".tile bdi")];
    await expect(tiles).toHaveCount(1);
    const [firstPlace] = await placesOf(tiles);
    await games.start(everyone.slice(1));
    await expect(page.locator(".tile .audience")).toHaveText(Array(12).fill("1 watching"));
    await expect(page.getByText("Showing 12 of 13 live games.")).toBeVisible();
    const [shown, places] = [await names.allTextContents(), await placesOf(tiles)];
    expect(places[0]).toEqual(firstPlace);
    expect(await page.locator(".bouts").boundingBox()).toEqual(matchesAt);
    await expectAccessible(page);

    await visit(await tiles.last().getAttribute("href"));
    await expect(tiles.last()).toContainText("2 watching");
    await tiles.nth(1).focus();
    await games.quit(shown[1]);
    await expect(tiles.nth(1).locator(".ended")).toHaveText("Paused");
    await expect(page.getByText("Showing 11 of 12 live games.")).toBeVisible();
    await page.clock.runFor(5000);
    await expect(names).toHaveText(shown);
    await tiles.nth(1).blur();
    await page.clock.runFor(5000);
    const newcomer = everyone.find((name) => !shown.includes(name));
    await expect(names).toHaveText(shown.with(1, newcomer));
    await expect(page.locator(".more-boards")).toBeHidden();

    await games.quit(shown[0]);
    await expect(tiles.first()).toBeHidden();
    expect(await placesOf(tiles)).toEqual(places);
    const board = tiles.nth(2).locator("canvas");
    const before = await picture(board);
    await expect.poll(() => picture(board)).not.toBe(before);
    await tiles.nth(2).press("Enter");
    await expect(page).toHaveTitle(new RegExp(shown[2]));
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
  await openReplay(page, server, [{ json: LONG_RECORDING }]);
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
  await openReplay(page, server, [{ status: 503 }, { json: LONG_RECORDING }]);
  await expect(page.getByText("cannot be loaded at the moment")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Try again").click();
  await expect(button(page, "Pause")).toBeVisible();
});

test.describe("with fast gravity", () => {
  test.use({ tick: "40ms" });

  test("a board on the wall shows that its game is over, and is live again with the next", async ({
    visit,
  }) => {
    const [wall, ada] = [await visit("/watch"), await visit("/play/tetris")];
    await button(ada, "Start game").click();
    await wall.locator(".tile").hover();
    await expect(wall.locator(".tile .ended")).toHaveText("Game over", { timeout: 30_000 });
    await button(ada, "New Game").click();
    await expect(wall.locator(".tile .ended")).toBeHidden();
    await expect(wall.locator(".tile")).toHaveCount(1);
  });
});

test("a match on the wall keeps its place, says when it is over, and keeps names in order", async ({
  page,
  server,
}) => {
  const listing = (title) => ({ game: "rpsls", title, watchers: 0 });
  let list;
  await page.clock.install();
  await page.routeWebSocket("**/ws", (socket) => {
    const send = (message) => socket.send(JSON.stringify(message));
    const state = (topic, data) => send({ type: "state", topic, seq: 1, data });
    state("me", { id: "p1", name: "Cy", rooms: {}, challenges: {} });
    socket.onMessage((text) => {
      const { id, topic } = JSON.parse(text);
      send({ type: "ok", re: id });
      if (topic === "lobby") list = (rooms) => state("lobby", { online: 1, games: {}, players: {}, rooms });
    });
  });
  await page.goto(`${server}/watch`);
  await expect.poll(() => list).toBeDefined();
  const [rows, second] = [page.locator(".bout"), listing("שרה vs مريم")];
  list({ one: listing("Ada vs Bo"), two: second });
  await expect(rows).toHaveCount(2);
  const places = await placesOf(rows);
  const [sarah, maryam] = await rows
    .last()
    .locator("bdi")
    .evaluate(({ firstChild: text }) =>
      ["ש", "ي"].map((letter) => {
        const range = new Range();
        range.setStart(text, text.data.indexOf(letter));
        range.setEnd(text, text.data.indexOf(letter) + 1);
        return range.getBoundingClientRect().x;
      }),
    );
  expect(sarah).toBeLessThan(maryam);

  list({ two: second });
  await expect(rows.locator(".button")).toHaveText(["Over", "Watch"]);
  await expectAccessible(page);
  await page.clock.runFor(5000);
  await expect(rows.first()).toBeHidden();
  list({ two: second, three: listing(`${"W".repeat(24)} vs ${"M".repeat(24)}`) });
  await expect(rows.first()).toHaveAttribute("href", /three$/);
  expect(await placesOf(rows)).toEqual(places);

  await expect(page.locator(".more-bouts")).toBeHidden();
  list(Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`room${i}`, second])));
  await expect(page.getByText("Only the 50 most watched")).toBeVisible();
});

test("a replay's keys work on its slider, speed and link, and under any layout", async ({ page, server }) => {
  await page.clock.install();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openReplay(page, server, [{ json: LONG_RECORDING }]);
  const [clock, toggle, speed] = [page.locator(".clock"), page.locator(".toggle"), page.getByLabel("Speed")];
  await expect(toggle).toHaveText("Play");
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const control of [page.getByLabel("Position"), speed, page.getByLabel("Link to this replay")]) {
    await control.press("ArrowRight");
    await expect(clock).toHaveText("0:05 / 10:00");
    await expect(speed).toHaveValue("1");
    for (const label of ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      await expect(toggle).toHaveText(label);
    }
    await page.keyboard.press("ArrowLeft");
    await expect(clock).toHaveText("0:00 / 10:00");
  }
  await speed.press("ArrowDown");
  await expect(speed).toHaveValue("2");
  await button(page, "Copy link").click();
  await page.keyboard.press("Space");
  await expect(toggle).toHaveText("Pause");
  const khmerSpace = { key: "\u200b", code: "Space" };
  await page.dispatchEvent("body", "keydown", khmerSpace);
  await expect(toggle).toHaveText("Play");
});

test("a replay shortens long waits, and its link is copied over plain HTTP", async ({ page, server }) => {
  const frames = [500, 600_000, 601_500].map((ms, i) => ({ ...LONG_RECORDING.frames[i], ms }));
  const origin = server.replace("127.0.0.1", LAN_HOST);
  await page.route("**/frames", (route) => route.fulfill({ json: { view: LONG_RECORDING.view, frames } }));
  await page.goto(`${origin}/replay/any?profile=2`);
  await expect(page.locator(".clock")).toContainText("/ 0:04");
  await expect(page.getByText("Long waits are shortened.")).toBeVisible();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await button(page, "Copy link").press("Enter");
  await expect(page.locator("#toast")).toHaveText("Link copied.");
  await expect(button(page, "Copy link")).toBeFocused();
  await nameField(page).press("ControlOrMeta+a");
  await nameField(page).press("ControlOrMeta+v");
  await expect(nameField(page)).toHaveValue(`${origin}/replay/any`);
});

test("a second player's address is clean when they watch or replay, and a reload keeps the player", async ({
  visit,
}) => {
  await button(await visit("/play/tetris"), "Start game").click();
  const bo = await visit("/watch?profile=2", {
    name: "Bo",
    before: (page) => page.route("**/frames", (route) => route.fulfill({ json: LONG_RECORDING })),
  });
  async function expectClean(address, part) {
    await expect(bo.locator(part)).toBeVisible();
    await expect(bo).toHaveURL(address);
    await bo.reload();
    await expect(bo.locator(part)).toBeVisible();
    await expect(nameField(bo)).toHaveValue("Bo");
    await expect(bo).toHaveURL(address);
  }
  await bo.locator(".tile").click();
  await expectClean(/\/watch\/[\w-]+$/, ".tetris");
  await bo.goto("/replay/any?profile=2");
  await expectClean("/replay/any", ".replay-board");
  await bo.getByRole("link", { name: "Lobby", exact: true }).click();
  await expect(bo).toHaveURL("/?profile=2");
  await bo.goBack();
  await expectClean("/replay/any", ".replay-board");

  await bo.goto("/play/tetris");
  await expect(nameField(bo)).not.toHaveValue(/^(Bo)?$/);
});
