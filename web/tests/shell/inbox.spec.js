// What follows a player from screen to screen.

import { expectAccessible } from "../support/a11y.js";
import { expectScores, playRound, prompt, reveal, startMatch } from "../support/duel.js";
import { button, expect, PHONE, test } from "../support/fixtures.js";
import { heading, link, rewriting } from "../support/lobby.js";
import { banner } from "../support/outage.js";

const cards = (page) => page.locator("#running .card");

test("accepting a challenge ends the wait for a quick match", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const bo = await visit("/", { name: "Bo" });
  await button(ada, "Quick match").click();
  await expect(ada.locator("#queue")).toBeVisible();
  await button(bo, "Challenge Ada").click();
  await button(ada, "Accept").click();
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
  await expect(ada.locator("#queue")).toBeHidden();
  await button(bo, "Rock").click();
  const stranger = await visit("/");
  await button(stranger, "Quick match").click();
  await expect(stranger.locator("#queue")).toBeVisible();
  await expect(cards(ada)).toHaveCount(0);
});

test("pressing Quick match again on a slow link does not queue twice", async ({ visit }) => {
  const bo = await visit("/");
  const sent = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const ada = await visit("/", {
    // From the first request for a match on, the server's answers are held back.
    before: (page) =>
      page.routeWebSocket(/\/ws/, (socket) => {
        const server = socket.connectToServer();
        socket.onMessage((text) => {
          if (JSON.parse(text).op === "queue") sent.push(text);
          server.send(text);
        });
        server.onMessage(async (text) => {
          if (sent.length > 0) await released;
          socket.send(text);
        });
      }),
  });
  await button(bo, "Quick match").click();
  await expect(bo.locator("#queue")).toBeVisible();
  await button(ada, "Quick match").dblclick();
  await button(ada, "Quick match").press("Enter");
  release();
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
  await expect(ada.locator("#queue")).toBeHidden();
  expect(sent).toHaveLength(1);
});

test("a rematch offer follows both players, to be dismissed, withdrawn or accepted", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, {}, PHONE);
  const address = ada.url();
  for (const round of [1, 2, 3]) await playRound(round, [ada, "Paper"], [bo, "Rock"]);
  await expectScores(bo, 0, 0, 3);
  await link(bo, "Lobby").click();
  await button(ada, "Rematch").click();
  await expect(cards(bo)).toContainText("\u2068Ada\u2069 wants a rematch!");
  await expect(cards(ada)).toHaveCount(0);
  await expectAccessible(bo);
  await button(bo, "Dismiss").click();
  await expect(cards(bo)).toHaveCount(0);

  await link(ada, "Lobby").click();
  await expect(cards(ada)).toContainText("You have offered \u2068Bo\u2069 a rematch");
  await button(ada, "Withdraw").click();
  await expect(cards(ada)).toHaveCount(0);

  await ada.goBack();
  await button(ada, "Rematch").click();
  await expect(cards(bo)).toHaveCount(1);
  await link(ada, "Lobby").click();
  await button(ada, "Quick match").click();
  await expect(ada.locator("#queue")).toBeVisible();
  await button(bo, "Accept rematch").click();
  for (const page of [ada, bo]) {
    await expect(page).toHaveURL(address);
    await expectScores(page, 0, 0, 0);
  }
  await expect(ada.locator("#queue")).toBeHidden();
});

test.describe(() => {
  test.use({ grace: "1s" });

  const withoutRooms = rewriting((text) => {
    const message = JSON.parse(text);
    if (message.topic === "me" && message.data.rooms) message.data.rooms = {};
    return JSON.stringify(message);
  });

  for (const [when, prepare] of [
    ["at once", () => {}],
    ["after the match has left their list", withoutRooms],
  ]) {
    test(`a player who forfeited while away is told once, coming back ${when}`, async ({ visit }) => {
      const [ada, bo] = await startMatch(visit);
      await bo.goto("about:blank");
      await expect(reveal(ada)).toHaveAccessibleName(/You win the match!/);
      await prepare(bo);
      await bo.goto("/play/tetris");
      await expect(cards(bo)).toContainText("forfeited your match with \u2068Ada\u2069");
      await link(bo, "See the result").click();
      await expect(reveal(bo)).toHaveAccessibleName(/wins the match!/);
      await expect(cards(bo)).toHaveCount(0);

      // A round's answer comes after that to any question about the old match.
      await bo.goto("/play/rpsls");
      await playRound(1, [bo, "Rock"]);
      await expect(prompt(bo)).toHaveText("Round 2: pick your shape");
      for (const page of [ada, bo]) await expect(cards(page)).toHaveCount(0);
    });
  }
});

test("a player who leaves a match is not told that they were away", async ({ visit }) => {
  const [, bo] = await startMatch(visit);
  await button(bo, "Leave match").click();
  await button(bo, "Leave and forfeit").click();
  await expect(button(bo, "Challenge Ada")).toBeVisible();
  await link(bo, "RPSLS").click();
  await expect(prompt(bo)).toHaveText("Round 1: pick your shape");
  await expect(bo.locator(".inbox .card:visible")).toHaveCount(0);
});

test("a screen that could not be loaded in an outage comes with the server", async ({ browser, daemon }) => {
  const page = await browser.newPage();
  await page.goto(daemon.url);
  await expect(button(page, "Quick match")).toBeVisible();
  await daemon.stop("SIGTERM");
  await expect(banner(page)).toContainText("Reconnecting");
  await link(page, "Tetris").click();
  await expect(page.locator(".reason")).toContainText("could not be loaded");
  await daemon.start();
  await expect(heading(page)).toHaveText("Tetris");
  await page.close();
});

/** Has a new player of each name challenge Ada, in turn. Returns their pages. */
async function challengers(visit, ada, ...names) {
  const pages = [];
  for (const name of names) {
    pages.push(await visit("/", { name }));
    await button(pages.at(-1), "Challenge Ada").click();
    await expect(acceptFrom(ada, name)).toBeVisible();
  }
  return pages;
}

const acceptFrom = (page, name) => button(page.locator("#challenges li", { hasText: `${name} #` }), "Accept");

for (const path of ["/", "/play/tetris"]) {
  test(`cards keep their places at ${path} while others come and go`, async ({ visit }) => {
    const ada = await visit(path, { name: "Ada", viewport: { width: 1280, height: 720 } });
    const placeOf = (name) => acceptFrom(ada, name).boundingBox();
    const [bo] = await challengers(visit, ada, "Bo", "Cy");
    const places = [await placeOf("Bo"), await placeOf("Cy")];
    await challengers(visit, ada, "Di");
    expect([await placeOf("Bo"), await placeOf("Cy")]).toEqual(places);
    await button(ada, path === "/" ? "Quick match" : "Start game").click({ trial: true });
    expect(await ada.evaluate(() => scrollY)).toBe(0);

    await button(bo, "Withdraw").click();
    await expect(acceptFrom(ada, "Bo")).toBeHidden();
    expect(await placeOf("Cy")).toEqual(places[1]);
    // Beside a game the third card was out of view, so it takes the free slot.
    if (path === "/") await expect(ada.locator(".inbox")).toHaveClass(/has-free-slot/);
    else await expect.poll(() => placeOf("Di")).toEqual(places[0]);
    expect(await placeOf("Cy")).toEqual(places[1]);
  });
}

test("a taller card leaves a gap of its own height, which a shorter one fills", async ({ visit }) => {
  const ada = await visit("/play/tetris", { name: "Ada", viewport: { width: 1280, height: 720 } });
  const placeOf = (name) => acceptFrom(ada, name).boundingBox();
  const tall = "Bo of the Taller Card";
  const [bo] = await challengers(visit, ada, tall, "Cy");
  const place = await placeOf("Cy");
  await challengers(visit, ada, "Di");
  expect(await placeOf("Cy")).toEqual(place);

  await button(bo, "Withdraw").click();
  await expect(acceptFrom(ada, tall)).toBeHidden();
  expect(await placeOf("Cy")).toEqual(place);
  await expect.poll(async () => (await placeOf("Di")).y).toBeGreaterThan(place.y);
  expect(await placeOf("Cy")).toEqual(place);
});
