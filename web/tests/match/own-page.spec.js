import { prompt } from "../support/duel.js";
import { test as base, button, expect } from "../support/fixtures.js";
import { asText } from "../support/frames.js";
import { heading, invite, link } from "../support/lobby.js";
import { testOn } from "../support/site.js";

const test = testOn("web/tests/match/site");
const status = (page) => page.locator("#status");
const choose = (page) => page.locator(".choices label", { hasText: "Paged" }).click();

test("under a prefix, a challenge, /watch and /join lead to a game's own page", async ({ visit, server }) => {
  test.slow();
  const ada = await visit("/games/", { name: "Ada" });
  const bo = await visit("/games/?profile=2", { name: "Bo" });
  await choose(ada);
  await button(ada, "Challenge Bo").click();
  await button(bo, "Accept").click();
  await expect(ada).toHaveURL(/\/paged\/\?room=[\w-]+$/);
  const address = ada.url();
  await expect(bo).toHaveURL(`${address}&profile=2`);

  const fan = await visit("/games/", { name: "Cy" });
  await fan.goto(`/games/watch/${new URL(address).searchParams.get("room")}`, { waitUntil: "commit" });
  await expect(fan).toHaveURL(address);
  await button(bo, "Step").click();
  await expect(status(fan)).toHaveText("- playing 0,1");
  await button(bo, "Step").click();
  await expect(status(ada)).toHaveText("a over 0,2");

  const di = await visit("/games/", { name: "Di" });
  await button(di, "Challenge Bo").click();
  await expect(link(bo, "\u2068Di\u2069 challenges you!")).toHaveAttribute(
    "href",
    `${server}/games/?profile=2`,
  );
  const tab = await bo.context().newPage();
  await tab.goto("/games/?profile=2");
  await button(tab, "Accept").click();
  await expect(prompt(tab)).toHaveText("Round 1: pick your shape");
  await tab.close();
  await bo.reload();
  await expect(bo.locator("#news a")).toHaveText(["Your match with \u2068Di\u2069 is on"]);
  await expect(bo.locator("#news a")).toHaveAttribute("href", `${di.url()}?profile=2`);
  await expect(di.locator(".far .note")).toBeEmpty();

  await ada.goBack();
  await expect(ada).toHaveURL(`${server}/games/`);
  await choose(ada);
  await ada.locator("meta[name=public-url]").evaluate((meta) => (meta.content = "https://play.example"));
  const shared = await invite(ada);
  expect(shared).toContain("https://play.example/games/join/");
  await fan.goto(new URL(shared).pathname);
  await fan.locator(".actions .accept").click();
  await expect(heading(fan)).toHaveText("Paged");
  await expect(ada).toHaveURL(fan.url());
  expect(fan.url()).not.toBe(address);

  await fan.goBack();
  await expect(heading(fan)).toHaveText("You are in this match");
});

base("/play leads to a solo game's own page, with the player's room", async ({ visit }) => {
  const ada = await visit("/", {
    // The server's classic game poses as one that has a page.
    before: async (page) => {
      await page.route(/\/own\//, (route) =>
        route.fulfill({ contentType: "text/html", body: "<h1>Own</h1>" }),
      );
      await page.routeWebSocket(/\/ws/, (socket) => {
        const server = socket.connectToServer();
        socket.onMessage((text) => server.send(text.replace('"own"', '"rps"')));
        server.onMessage(
          asText((text) =>
            socket.send(text.replace('"rps":{', '"own":{"page":"/own/",').replaceAll('"rps"', '"own"')),
          ),
        );
      });
    },
  });
  await ada.locator(".more-games a").click();
  await expect(ada).toHaveURL(/\/own\/\?room=[\w-]{16,}$/);
  await ada.goBack();
  await expect(button(ada, "Invite a friend")).toBeVisible();
});
