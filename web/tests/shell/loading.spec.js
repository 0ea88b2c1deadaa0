import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Daemon } from "../support/daemon.js";
import { playRound, startMatch } from "../support/duel.js";
import { arrive, button, expect, nameField, test } from "../support/fixtures.js";
import { heading, invite, link } from "../support/lobby.js";
import { markPages } from "../support/outage.js";
import { ask } from "../support/requests.js";
import { start } from "../support/tetris.js";

/** The lobby's requests include its WebSocket. */
const LOBBY = { requests: 6, bytes: 40_000 };
const OTHER_SCREEN = { requests: 24, bytes: 60_000 };

/**
 * Stands before servers as a load balancer does, and counts the requests, and the bytes of their answers on the wire.
 * The bundle's files come from each of `nodes` in turn, and all else from the first.
 */
async function startFront(...nodes) {
  const front = { nodes, requests: [], bytes: 0 };
  let turn = 0;
  const listener = createServer((asked, answer) => {
    front.requests.push(asked.url);
    const node = front.nodes[asked.url.startsWith("/static/bundle/") ? turn++ % front.nodes.length : 0];
    const { method, headers } = asked;
    const onward = request(node + asked.url, { method, headers, agent: false }, (response) =>
      response.pipe(answer.writeHead(response.statusCode, response.headers)),
    );
    onward.on("socket", (socket) => socket.on("data", ({ length }) => (front.bytes += length)));
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  listener.on("upgrade", ({ url, headers }, near) => {
    front.requests.push(url);
    const { hostname, port } = new URL(front.nodes[0]);
    const far = connect(port, hostname);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    far.on("data", ({ length }) => (front.bytes += length));
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(front, { url: `http://127.0.0.1:${listener.address().port}` });
}

test("a first visit fits the budget and asks no other site, and a second asks only for the page", async ({
  visit,
  server,
}) => {
  const { pathname } = new URL(await invite(await visit("/")));
  for (const path of ["/", pathname, "/play/rpsls", "/play/tetris", "/watch", "/you"]) {
    const front = await startFront(server);
    const origins = new Set();
    const before = (page) => page.on("request", (sent) => origins.add(new URL(sent.url()).origin));
    const page = await visit(front.url + path, { before });
    await expect(path === "/" ? button(page, "Quick match") : heading(page)).toBeVisible();
    const { requests, bytes } = front;
    test.info().annotations.push({ type: path, description: `${bytes} bytes, ${requests.length} requests` });
    const budget = path === "/" ? LOBBY : OTHER_SCREEN;
    expect.soft(bytes, path).toBeLessThanOrEqual(budget.bytes);
    expect.soft(requests.length, requests.join(" ")).toBeLessThanOrEqual(budget.requests);
    expect([...origins]).toEqual([front.url]);

    await page.goto("about:blank");
    front.requests = [];
    await arrive(page, front.url + path);
    expect(front.requests.filter((url) => !/^\/(ws$|api\/)/.test(url))).toEqual([path]);
  }
});

/** Builds the server with one source of its client edited, so that its pages say that they are upgraded. */
function buildNextRelease() {
  const cwd = fileURLToPath(new URL("../../..", import.meta.url));
  const folder = mkdtempSync(join(dirname(process.env.THROWDOWN_TEST_BINARY), "next-"));
  const [edited, overlay, binary] = ["app.js", "overlay.json", "next.exe"].map((name) => join(folder, name));
  const source = join(cwd, "web/static/shell/app.js");
  writeFileSync(edited, `${readFileSync(source)}\nwindow.upgraded = true;`);
  writeFileSync(overlay, JSON.stringify({ Replace: { [source]: edited } }));
  execFileSync("go", ["build", "-overlay", overlay, "-o", binary, "./cmd/throwdown"], { cwd });
  return binary;
}

const expectUpgraded = (page) => page.waitForFunction(() => window.upgraded);
const isProbe = (response) => response.request().method() === "HEAD";

test.describe("across an upgrade", () => {
  test.describe.configure({ mode: "default" }); // in one worker, which builds the next release once
  test.use({ outages: true });
  let next;
  test.beforeAll(() => {
    test.setTimeout(180_000);
    next = buildNextRelease();
  });

  test("a tab takes the new client when nothing is lost by it", async ({ visit, daemon }) => {
    const missing = { missing: true };
    const [ada, bo] = await startMatch(visit, missing, missing);
    const [solo, typist, idle] = [
      await visit("/play/tetris", missing),
      await visit("/", missing),
      await visit("/", missing),
    ];
    const { topic } = await ask(idle, "host", { game: "rpsls", title: "Friday night", seconds: 600 });
    const screen = await visit(`/tournament/${topic}/screen`, missing);
    await link(bo, "Lobby").click();
    await start(solo);
    await typist.locator(".tournaments input").fill("AB");
    await typist.locator(".tournaments input").blur();
    await nameField(idle).focus();
    const busy = [ada, bo, solo, typist];
    const expectUndisturbed = await markPages(...busy);

    const told = [...busy, idle].map((page) =>
      page.waitForResponse((response) => isProbe(response) && response.status() === 404),
    );
    await daemon.upgradeTo(next);
    await Promise.all(told);
    await expectUpgraded(screen);
    await expect(heading(screen)).toHaveText("Friday night");
    // This tab becomes calm after the others have heard, so by its reload they have had time for their own.
    await nameField(idle).blur();
    await expectUpgraded(idle);
    await expectUndisturbed();
    await bo.goBack();
    await playRound(1, [ada, "Spock"], [bo, "Rock"]);
    await expectUndisturbed();

    await link(typist, "Tetris").click(); // whose old script is gone
    await expectUpgraded(typist);
    await expect(button(typist, "Start game")).toBeVisible();
  });

  test("a tab keeps its client while any node has it", async ({ visit, daemon }) => {
    const lagging = new Daemon(["--data", test.info().outputPath("data")]);
    await lagging.start();
    try {
      const front = await startFront(daemon.url, lagging.url);
      const page = await visit(front.url, { missing: true, before: (page) => page.clock.install() });
      const expectUndisturbed = await markPages(page);
      const found = page.waitForResponse((response) => isProbe(response) && response.ok());
      await daemon.upgradeTo(next);
      await found;
      await link(page, "Tetris").click();
      await expect(button(page, "Start game")).toBeVisible();
      await link(page, "Lobby").click();
      await expectUndisturbed();
      await expectUpgraded(await visit(front.url));

      front.nodes = [daemon.url];
      await page.clock.fastForward("05:00");
      await expectUpgraded(page);
    } finally {
      await lagging.stop("SIGTERM");
    }
  });
});
