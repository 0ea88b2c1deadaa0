// What a node of a cluster may say while it is in trouble, put into the talk with a real server.

import { playRound, prompt, restart } from "../support/duel.js";
import { button, expect, PHONE, resize, test } from "../support/fixtures.js";
import { asText } from "../support/frames.js";
import { banner } from "../support/outage.js";
import { drawnBoard, expectedBoard, press, start } from "../support/tetris.js";

test.use({ tick: "1h" });

const REFUSAL = "This game is out of reach at the moment.";

/** Stands between a page and the server. It refuses the ops in `refused`, and keeps the room's last `state`. */
function meddler(...ops) {
  const node = { refused: ops };
  node.before = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const server = socket.connectToServer();
      node.socket = socket;
      node.say = (message) => socket.send(JSON.stringify(message));
      socket.onMessage((text) => {
        const { id, op } = JSON.parse(text);
        if (node.refused.includes(op))
          node.say({ type: "error", re: id, code: "unavailable", message: REFUSAL });
        else server.send(text);
      });
      server.onMessage(
        asText((text) => {
          const message = JSON.parse(text);
          if (message.type === "state" && message.data.game) node.state = message;
          socket.send(text);
        }),
      );
    });
  return node;
}

/** Starts a game, and returns its page once the meddler has a state with the first piece in it. */
async function play(visit, node) {
  const page = await visit("/play/tetris", { before: node.before });
  await start(page);
  await page.reload();
  await expect(page.locator(".state")).toHaveText("Game on");
  return page;
}

const expectBoard = (page, state) => expect.poll(() => drawnBoard(page)).toEqual(expectedBoard(state));

test("a game that cannot be opened says so, and comes by itself", async ({ visit }) => {
  const node = meddler("open");
  const page = await visit("/play/tetris", { before: node.before });
  await expect(page.getByRole("heading", { name: "One moment" })).toBeVisible();
  await expect(page.locator(".reason")).toHaveText(REFUSAL);
  node.refused = [];
  await start(page);
  await expect(banner(page)).toBeHidden();
});

test("sent away to a node that cannot reach the game yet, the page keeps the board", async ({ visit }) => {
  const node = meddler();
  const page = await play(visit, node);
  const { state } = node.state.data;
  node.refused = ["open"];
  await node.socket.close({ code: 1013, reason: "The server cannot reach its store at the moment." });
  await expect(banner(page)).toHaveText("Waiting for the game…");
  await press(page, "ArrowRight", 3);
  await expectBoard(page, state);

  node.refused = [];
  await expect(banner(page)).toBeHidden();
  await page.keyboard.press("ArrowRight");
  await expectBoard(page, { ...state, piece: { ...state.piece, x: 1 } });
});

test("a refused move is taken back, and a state from before a landing is drawn as it is", async ({
  visit,
}) => {
  const node = meddler();
  const page = await play(visit, node);
  const { state } = node.state.data;
  node.refused = ["act"];
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("#toast")).toHaveText(REFUSAL);
  await expectBoard(page, state);

  const landed = { ...state, rows: { ...state.rows, 19: "TTT......." }, piece: { ...state.piece, n: 2 } };
  node.say({ ...node.state, data: { ...node.state.data, state: landed } });
  await expectBoard(page, landed);
  node.say(node.state);
  await expectBoard(page, state);
});

test("a game that the server has paused does not blame its player", async ({ visit }) => {
  const node = meddler();
  const page = await play(visit, node);
  node.say({ ...node.state, data: { ...node.state.data, status: "paused" } });
  await expect(page.locator(".state")).toHaveText("Waiting for the server");
  node.say(node.state);
  await expect(page.locator(".state")).toHaveText("Game on");
});

test("a stalled game says so to its player, to a spectator and on the wall", async ({ visit }) => {
  const [player, spectator, wall] = [meddler(), meddler(), meddler()];
  const stall = (node) => node.say({ ...node.state, data: { ...node.state.data, stalled: true } });
  const pages = [await play(visit, player)];
  pages.push(await visit(`/watch/${player.state.topic}`, { before: spectator.before }));
  await expect(pages[1].locator(".state")).toHaveText("Live");
  for (const [i, node] of [player, spectator].entries()) {
    stall(node);
    await expect(banner(pages[i])).toHaveText("Waiting for the game…");
    await expect(pages[i].locator(".state")).toBeHidden();
    node.say(node.state);
    await expect(banner(pages[i])).toBeHidden();
    await expect(pages[i].locator(".state")).toBeVisible();
  }

  const page = await visit("/watch", { before: wall.before });
  await expect(page.locator(".tile canvas").first()).toBeVisible();
  stall(wall);
  await expect(page.locator(".tile [data-stalled]")).toHaveCount(1);
  wall.say(wall.state);
  await expect(page.locator("[data-stalled]")).toHaveCount(0);
});

test("a game that waits for its save says so, steadily, and nothing moves", async ({ visit }) => {
  const node = meddler();
  const page = await play(visit, node);
  await resize(page, PHONE.viewport);
  const place = await page.locator(".well").boundingBox();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const busy = "The server is busy. Your game waits until it is saved.";
  let watchers = 0;
  for (const slowed of [true, undefined, true, undefined]) {
    node.say({ ...node.state, data: { ...node.state.data, slowed, watchers: ++watchers } });
    await expect(page.locator(".watchers")).toHaveText(`${watchers} watching`);
    await page.clock.runFor(2000);
    await expect(banner(page)).toHaveText(busy);
  }
  expect(await page.locator(".well").boundingBox()).toEqual(place);
  await page.clock.runFor(1500);
  await expect(banner(page)).toBeHidden();
});

const click = (name) => (page) => button(page, name).click();

async function restartAfterARound(page) {
  await playRound(1, [page, "Rock"]);
  await expect(prompt(page)).toHaveText("Round 2: pick your shape");
  await restart(page);
}

for (const [op, path, ask] of [
  ["start", "/play/tetris", click("Start game")],
  ["restart", "/play/rpsls", restartAfterARound],
  ["challenge", "/", click("Challenge Bo")],
  ["accept", "/", click("Accept")],
  ["queue", "/", click("Quick match")],
]) {
  test(`the player is told why the server will not ${op}`, async ({ visit }) => {
    const ada = await visit(path, { name: "Ada", before: meddler(op).before });
    if (path === "/") await button(await visit("/", { name: "Bo" }), "Challenge Ada").click();
    await ask(ada);
    await expect(ada.locator("#toast")).toHaveText(REFUSAL);
  });
}
