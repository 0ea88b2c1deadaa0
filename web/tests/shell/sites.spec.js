// The game from other sites, in a browser that blocks third-party cookies. The server is at 127.0.0.1,
// the allowed site at LAN_HOST and the outsider at localhost: three sites, as a browser counts them.

import { once } from "node:events";
import { createServer } from "node:http";
import { test as base } from "../support/browser.js";
import { Daemon } from "../support/daemon.js";
import { expectScores, playRound, prompt } from "../support/duel.js";
import { button, expect, LAN_HOST, nameField, rename } from "../support/fixtures.js";
import { heading, invite } from "../support/lobby.js";
import { programIn } from "../support/site.js";

const NO_THIRD_PARTY_COOKIES = { profile: { cookie_controls_mode: 1, block_third_party_cookies: true } };
/** Overrides Playwright's list, which turns off the partitioning of storage that people have. */
const PARTITIONED_STORAGE = ["--disable-features=Translate"];
/** It fits the window, since a click can reach another site's frame before the news that its parent has scrolled. */
const PAGE = `<!doctype html><title>A site</title><link rel="icon" href="data:,">
  <iframe title="Game" width="1000" height="600"></iframe><textarea></textarea>`;

const test = base.extend({
  sites: async ({ browserName: _ }, use) => {
    const web = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(PAGE));
    await once(web.listen(0, "127.0.0.1"), "listening");
    const { port } = web.address();
    await use({ allowed: `http://${LAN_HOST}:${port}`, outsider: `http://localhost:${port}` });
    web.close().closeAllConnections();
  },
  env: ({ sites }, use) => use({ THROWDOWN_ALLOW_ORIGIN: sites.allowed }),
});

/** Connects from the page, as `window.server`, and returns the player's id. */
function connectFrom(page, url) {
  return page.evaluate(async (url) => {
    const { connect } = await import(`${url}/static/throwdown.js`);
    window.server = connect();
    await window.server.ready();
    return new Promise((resolve) => window.server.watch("me", ({ id }) => resolve(id)));
  }, url);
}

/** Loads the site's page anew, sets its frame by script, and returns the frame. */
async function loadFrame(page, site, setUp, argument) {
  await page.goto(site);
  const loaded = page.waitForEvent("framenavigated", (frame) => frame !== page.mainFrame());
  await page.evaluate(setUp, argument);
  return loaded;
}

/** Until Chromium has drawn another site's frame, it gives the frame's clicks to the page around it. */
function expectToTakeMouse(frame) {
  return expect(async () => {
    await frame.page().mouse.move(12, 12);
    expect(await frame.locator("html:hover").count()).toBe(1);
  }).toPass({ intervals: [50] });
}

async function frameOn(...how) {
  const frame = await loadFrame(...how);
  await expectToTakeMouse(frame);
  return frame;
}

const show = (url) => document.querySelector("iframe").setAttribute("src", url);

async function paste(page, frame) {
  await button(frame, "Copy link").click();
  await page.locator("textarea").press("ControlOrMeta+v");
  return page.locator("textarea").inputValue();
}

test("a front end on an allowed site keeps its player and reads records, and an outsider can do neither", async ({
  launch,
  server,
  sites,
  visit,
}) => {
  let page = await launch("", NO_THIRD_PARTY_COOKIES);
  await page.goto(sites.allowed);
  const ada = await connectFrom(page, server);
  await page.context().close();

  page = await launch("");
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await page.goto(`${sites.allowed}/?profile=2`);
  expect(await connectFrom(page, server)).not.toBe(ada);
  await page.goto(`${sites.allowed}/?profile=of-the-site-itself`);
  expect(await connectFrom(page, server)).toBe(ada);
  expect(await page.context().cookies()).toEqual([]);
  expect(sockets.map((url) => new URL(url).search)).toEqual(["?profile=2", ""]);

  const { challenge } = await page.evaluate(() =>
    window.server.request("challenge", { options: { first_to: 1 } }),
  );
  const bo = await visit(`/join/${challenge}`);
  await bo.locator(".actions .accept").click();
  await playRound(1, [bo, "Rock"]);
  const record = await page.evaluate(async (topic) => {
    const { promise, resolve } = Promise.withResolvers();
    const room = window.server.watch(topic, ({ record }) => record && resolve(record));
    await room.request("act", { move: "paper", args: { round: 1 } });
    return promise;
  }, bo.url().split("/").at(-1));
  const read = () =>
    page.evaluate(async (url) => {
      const response = await fetch(url, { headers: { Authorization: "Bearer for-every-fetch" } });
      return response.json();
    }, `${server}/api/records/${record}`);
  expect((await read()).players.a.id).toBe(ada);

  await page.evaluate(() => window.server.request("forget"));
  await expect
    .poll(() => page.evaluate(() => window.server.ready().catch(({ code }) => code)))
    .toBe("deleted");
  await page.reload();
  expect(await connectFrom(page, server)).not.toBe(ada);

  await page.goto(sites.outsider);
  await expect(connectFrom(page, server)).rejects.toThrow("Failed to fetch");
  await expect(read()).rejects.toThrow("Failed to fetch");
});

test("an allowed site frames a game that keeps its player, and an outsider cannot", async ({
  launch,
  server,
  sites,
  visit,
}) => {
  const page = await launch("", NO_THIRD_PARTY_COOKIES, PARTITIONED_STORAGE);
  let ada = await frameOn(page, sites.allowed, show, server);
  await expect(nameField(ada)).not.toHaveValue("");
  await rename(ada, "Ada");
  await expect(ada.getByText("Cookies are blocked")).toHaveCount(0);
  const address = await invite(ada);
  expect(await paste(page, ada)).toBe(address);
  const bo = await visit(address);
  await bo.locator(".actions .accept").click();
  await playRound(1, [ada, "Paper"], [bo, "Rock"]);
  await expect(prompt(ada)).toHaveText("Round 2: pick your shape");

  ada = await frameOn(page, sites.allowed, show, ada.url());
  await expectScores(ada, 1, 0, 0);
  await expect(nameField(ada)).toHaveValue("Ada");
  expect(await page.context().cookies()).toEqual([]);

  ada = await frameOn(page, sites.allowed, show, `${server}/you`);
  await ada.locator(".make").click();
  const tab = await page.context().newPage();
  await expect(ada.locator(".made input")).not.toHaveValue("");
  await tab.goto(await ada.locator(".made input").inputValue());
  await tab.locator(".confirm").click();
  await expect(nameField(tab)).toHaveValue("Ada");

  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  const refused = await loadFrame(page, sites.outsider, show, server);
  await refusal;
  await expect(nameField(refused)).toHaveCount(0);
});

test("a frame that is denied storage too keeps its player in a partitioned cookie", async ({
  launch,
  server,
  sites,
}) => {
  const page = await launch("", NO_THIRD_PARTY_COOKIES);
  let ada = await frameOn(page, sites.allowed, show, server);
  await expect(nameField(ada)).not.toHaveValue("");
  await rename(ada, "Ada");
  ada = await frameOn(page, sites.allowed, show, server);
  await expect(nameField(ada)).toHaveValue("Ada");
  await expect(ada.getByText("Cookies are blocked")).toHaveCount(0);
  const kept = await page.context().cookies();
  expect(kept.filter(({ name }) => name.includes(".key."))).toMatchObject([
    { partitionKey: `http://${LAN_HOST}` },
  ]);
});

const withLogin = test.extend({
  daemon: [
    async ({ sites }, use, { outputDir }) => {
      const flags = ["--data", outputDir, "--partner", sites.allowed];
      const daemon = new Daemon(flags, {}, [programIn("web/tests/match/site")]);
      await daemon.start();
      await use(daemon);
      await daemon.stop("SIGTERM");
    },
    { timeout: 180_000 },
  ],
});

async function lendLogin({ games, path, token }) {
  const { embed } = await import(`${games}/static/throwdown.js`);
  window.token = token;
  embed(document.querySelector("iframe"), {
    url: `${games}/${path}`,
    token: async () => window.token,
    links: "/?at=",
  });
}

withLogin(
  "a site lends its login to a frame, whose invites lead back to the site",
  async ({ launch, server, sites }) => {
    const games = `${server}/games`;
    const [page, other] = await launch("", NO_THIRD_PARTY_COOKIES).then(async (page) => [
      page,
      await page.context().newPage(),
    ]);
    const addresses = [];
    page.context().on("request", (request) => addresses.push(request.url()));
    page.on("websocket", (socket) => addresses.push(socket.url()));

    const ada = await frameOn(page, sites.allowed, lendLogin, { games, path: "", token: "expired" });
    await expect(heading(ada)).toHaveText("Log in first");
    await page.evaluate(() => (window.token = "user:Ada"));
    await button(ada, "Try again").click();
    await expect(nameField(ada)).toHaveValue("Ada");
    await expectToTakeMouse(ada);

    await ada.locator(".choices label", { hasText: "Paged" }).click();
    const address = new URL(await invite(ada));
    expect(address.origin).toBe(sites.allowed);
    const path = address.searchParams.get("at");
    const bo = await frameOn(other, sites.allowed, lendLogin, { games, path, token: "user:Bo" });
    await bo.locator(".actions .accept").click();
    await expect(bo.locator("#status")).toHaveText("b playing 0,0");
    await expectToTakeMouse(bo);
    await button(bo, "Step").click();
    await expect(ada.locator("#status")).toHaveText("a playing 0,1");
    expect(addresses.filter((url) => /Ada|expired/.test(url))).toEqual([]);

    const loaded = await other.evaluate(
      async (url) => typeof (await import(url)).mount,
      `${games}/games/race.js`,
    );
    expect(loaded).toBe("function");
  },
);
