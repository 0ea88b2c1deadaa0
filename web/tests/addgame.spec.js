import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expectAccessible } from "./support/a11y.js";
import { test as base, button, expect } from "./support/fixtures.js";
import { heading, invite, link } from "./support/lobby.js";

/** The server is docs/tictactoe, which has the hub under /games. */
const test = base.extend({
  server: [
    async ({ browserName }, use) => {
      const folder = await mkdtemp(join(tmpdir(), `tictactoe-${browserName}-`));
      const binary = join(folder, "tictactoe.exe");
      execFileSync("go", ["build", "-o", binary], { cwd: new URL("../../docs/tictactoe", import.meta.url) });
      const child = spawn(binary, ["-addr", "127.0.0.1:0", "-data", join(folder, "data")]);
      const exited = once(child, "close");
      const [line] = await once(child.stdout, "data");
      await use(String(line).match(/http:\/\/[\d.:]+/)[0]);
      child.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
    { timeout: 180_000 },
  ],
});

const status = (page) => page.locator("#status");
const choose = (page) => page.locator(".choices label", { hasText: "Tic-tac-toe" }).click();

test("under a prefix, a challenge, /watch and /join lead to a game's own page", async ({ visit, server }) => {
  test.slow();
  const ada = await visit("/games/", { name: "Ada" });
  const bo = await visit("/games/?profile=2", { name: "Bo" });
  await choose(ada);
  await button(ada, "Challenge Bo").click();
  await button(bo, "Accept").click();
  await expect(ada).toHaveURL(/\/tictactoe\/\?room=[\w-]+$/);
  const address = ada.url();
  await expect(bo).toHaveURL(`${address}&profile=2`);

  const fan = await visit("/games/", { name: "Cy" });
  await fan.goto(`/games/watch/${new URL(address).searchParams.get("room")}`, { waitUntil: "commit" });
  await expect(fan).toHaveURL(address);
  await expect(status(fan)).toHaveText(/^(Ada|Bo) to play$/);
  const [name] = (await status(fan).textContent()).split(" ");
  const players = name === "Ada" ? [ada, bo] : [bo, ada];
  for (const [turn, cell] of [1, 2, 5, 3, 9].entries()) {
    await expect(status(players[turn % 2])).toContainText("Your turn");
    await button(players[turn % 2], `Cell ${cell}: free`).click();
  }
  await expect(status(players[0])).toHaveText("You win!");
  await expect(status(fan)).toHaveText(`${name} wins`);
  await expect(fan.locator(".won")).toHaveCount(3);
  await expectAccessible(ada);

  await ada.goBack();
  await expect(ada).toHaveURL(`${server}/games/`);
  await choose(ada);
  await ada.locator("meta[name=public-url]").evaluate((meta) => (meta.content = "https://play.example"));
  const shared = await invite(ada);
  expect(shared).toContain("https://play.example/games/join/");
  await fan.goto(new URL(shared).pathname);
  await fan.locator(".actions .accept").click();
  await expect(heading(fan)).toHaveText("Tic-tac-toe");
  await expect(ada).toHaveURL(fan.url());
  expect(fan.url()).not.toBe(address);

  await fan.goBack();
  await expect(heading(fan)).toHaveText("You are in this match");
  await link(bo, "Lobby").click();
  await expect(bo).toHaveURL(`${server}/games/?profile=2`);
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
        server.onMessage((text) =>
          socket.send(text.replace('"rps":{', '"own":{"page":"/own/",').replaceAll('"rps"', '"own"')),
        );
      });
    },
  });
  await ada.locator(".more-games a").click();
  await expect(ada).toHaveURL(/\/own\/\?room=[\w-]{16,}$/);
  await ada.goBack();
  await expect(button(ada, "Invite a friend")).toBeVisible();
});
