import { runCluster } from "./support/cluster.js";
import { test as base, expect } from "./support/fixtures.js";
import { banner, markPages } from "./support/outage.js";
import { expectDrawn, placed, press, start, wiretap } from "./support/tetris.js";

const test = base.extend({
  cluster: ({ tick }, use) => runCluster(["--tick", tick], use),
  server: ({ cluster }, use) => use(cluster.url),
});
test.use({ outages: true, tick: "700ms" });

const perNode = (nodes, metric) => Promise.all(nodes.map((node) => node.metric(metric)));

test("behind nginx, Tetris goes on without a reload when its node's machine dies", async ({
  visit,
  cluster,
}, info) => {
  const [tap, watched] = [wiretap(), wiretap()];
  const page = await visit("/play/tetris", { before: tap.before, ignoreHTTPSErrors: true });
  await expect(page.getByLabel("Link for spectators")).toHaveValue(/^https:.*\/watch\//);
  const connections = await perNode(cluster.nodes, "connections");
  expect(connections.toSorted()).toEqual([0, 0, 1]);
  expect(await perNode(cluster.nodes, "rooms")).toEqual(connections);
  const home = cluster.nodes[connections.indexOf(1)];
  const others = cluster.nodes.filter((node) => node !== home);

  // Round robin chooses the first spectator's node. The second is sure to be on one that survives.
  const link = await page.getByLabel("Link for spectators").inputValue();
  const fan = await visit(link, { before: watched.before, ignoreHTTPSErrors: true });
  const relayed = wiretap();
  const farFan = await visit(others[0].url + new URL(link).pathname, { before: relayed.before });
  const pages = new Map([
    [page, tap],
    [fan, watched],
    [farFan, relayed],
  ]);
  const expectBack = await markPages(...pages.keys());
  const shoot = async (when) => {
    await page.screenshot({ path: info.outputPath(`${when}-player.png`) });
    await farFan.screenshot({ path: info.outputPath(`${when}-spectator.png`) });
  };

  await start(page);
  await press(page, "ArrowDown", 20);
  await expect.poll(() => placed(tap.state)).toBe(4);
  const { y } = tap.state.piece;
  await expect.poll(() => tap.state.piece.y).toBeGreaterThan(y + 2); // it landed over a second ago
  await shoot("before");

  await home.stop("SIGKILL");
  await expect(banner(page)).toHaveText("Waiting for the game…");
  const { rows, piece } = tap.state;
  await press(page, "ArrowRight", 3); // blind moves are dropped
  await expect(banner(farFan)).toHaveText("Waiting for the game…");
  await expect(farFan.locator(".state")).toBeHidden();
  await shoot("during");
  await expectBack();

  await expect(page.locator(".state")).toHaveText("Game on");
  await page.keyboard.press("ArrowRight");
  for (const [viewer, seen] of pages) {
    await expect.poll(() => seen.state).toMatchObject({ rows, piece: { kind: piece.kind, n: 2, x: 1 } });
    await expect(viewer.locator(".state")).toHaveText(viewer === page ? "Game on" : "Live");
    await expectDrawn(viewer, seen);
  }
  expect((await perNode(others, "cluster_takeovers_total")).toSorted()).toEqual([0, 1]);
  await shoot("after");

  const resumedAt = tap.state.piece.y;
  await expect.poll(() => relayed.state.piece.y, "gravity is back").toBeGreaterThan(resumedAt);
  await press(page, "ArrowDown", 20);
  for (const seen of pages.values()) await expect.poll(() => placed(seen.state)).toBe(8);
});
