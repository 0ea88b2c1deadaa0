// Takes the README's pictures from real games.

import { fileURLToPath } from "node:url";
import { playRound, prompt, startMatch } from "./support/duel.js";
import { expect, PHONE, test } from "./support/fixtures.js";
import { launch } from "./support/launch.js";
import { ask } from "./support/requests.js";
import { bestLanding, start, wiretap } from "./support/tetris.js";

const PIECES = 14;

function save(page, name) {
  const path = fileURLToPath(new URL(`../../docs/images/${name}.jpg`, import.meta.url));
  return page.screenshot({ path, quality: 80, scale: "css" });
}

/** Runs in the page, so that all the presses for a piece come within one tick. */
function strike(keys) {
  for (const key of keys) {
    for (const type of ["keydown", "keyup"]) {
      document.body.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
    }
  }
}

/** Steers each new piece to a good column while the page is open, and drops the first ones. */
function autoplay(page, tap) {
  let steered;
  const timer = setInterval(() => {
    const { piece } = tap.state;
    if (!piece || piece.n === steered) return;
    steered = piece.n;
    const keys = [
      ...Array(bestLanding(tap.state).x).fill("ArrowRight"),
      ...Array(piece.n > PIECES ? 5 : 20).fill("ArrowDown"),
    ];
    page.evaluate(strike, keys).catch(() => clearInterval(timer));
  }, 20);
  page.on("close", () => clearInterval(timer));
}

test.use({ tick: "700ms", env: { THROWDOWN_PUBLIC_URL: "https://play.example.com" } });
test.setTimeout(120_000);

test("a match", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, {
    viewport: { width: 1120, height: 800 },
    reducedMotion: "reduce",
  });
  await playRound(1, [ada, "Paper"], [bo, "Lizard"]);
  await playRound(2, [ada, "Scissors"], [bo, "Paper"]);
  await playRound(3, [ada, "Spock"], [bo, "Rock"]);
  await expect(prompt(ada)).toHaveText("Round 4: pick your shape");
  await ada.mouse.move(0, 0);
  await save(ada, "match");
});

test("a tournament on the big screen", async ({ visit, server }) => {
  const host = await visit("/");
  const { topic, code } = await ask(host, "host", { game: "rpsls", title: "Friday night", seconds: 600 });
  const bots = await launch(process.env.THROWDOWN_TEST_BINARY, [
    "bots",
    server,
    "--count",
    "24",
    "--enter",
    code,
  ]);
  try {
    const viewport = { width: 1120, height: 630 };
    const screen = await visit(`/tournament/${topic}/screen`, {
      viewport,
      colorScheme: "dark",
      reducedMotion: "reduce",
    });
    await expect(screen.getByText("24 players in")).toBeVisible();
    await ask(host, "start", { topic });
    await expect(screen.locator(".big-points").first()).toHaveText("10", { timeout: 90_000 });
    await expect(screen.locator(".big-stage canvas")).toHaveAccessibleName(/^Round \d: .* wins!/, {
      timeout: 20_000,
    });
    await save(screen, "screen");
  } finally {
    await bots.stop();
  }
});

test("the wall, and Tetris on a phone", async ({ visit }) => {
  const phone = { ...PHONE, viewport: { width: 360, height: 640 }, deviceScaleFactor: 1 };
  const players = [];
  for (const name of ["Cleo", "Dev", "Emi", "Finn"]) {
    const tap = wiretap();
    players.push({ tap, page: await visit("/play/tetris", { ...phone, name, before: tap.before }) });
  }
  for (const { page, tap } of players) {
    autoplay(page, tap);
    await start(page);
  }
  const viewport = { width: 1120, height: 640 };
  const wall = await visit("/watch", { name: "Gus", viewport, colorScheme: "dark" });
  await expect.poll(() => players[0].tap.state.piece.n, { timeout: 90_000 }).toBeGreaterThan(PIECES);
  await expect.poll(() => players[0].tap.state.piece.y).toBeGreaterThan(1);
  await expect(wall.locator(".tile")).toHaveCount(players.length);
  await Promise.all([save(wall, "wall"), save(players[0].page, "phone")]);
});
