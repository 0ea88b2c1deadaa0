import { expectAccessible } from "../support/a11y.js";
import { expect, test } from "../support/fixtures.js";
import { markPages } from "../support/outage.js";
import { ask, watch } from "../support/requests.js";

test.use({ outages: true, env: { THROWDOWN_PUBLIC_URL: "https://play.example.com" } });

function countWakeLocks() {
  window.locks = 0;
  navigator.wakeLock.request = async () => ({ number: ++window.locks, release() {} });
}

test("the big screen follows a tournament from its code to its podium, across a kill", async ({
  visit,
  daemon,
}) => {
  const ada = await visit("/", { name: "<b>Ada</b>" });
  const bo = await visit("/", { name: "عبد الرحمن" });
  const terms = { game: "rpsls", title: "Friday night", seconds: 600, options: { first_to: 1, clock: 0 } };
  const { topic, code } = await ask(ada, "host", terms);
  const screen = await visit(`/tournament/${topic}/screen`, {
    reducedMotion: "reduce",
    before: (page) => page.addInitScript(countWakeLocks),
  });
  await expect(screen.locator(".big-address")).toHaveText("play.example.com/t");
  await expect(screen.locator(".big-code")).toHaveText(`${code.slice(0, 3)} ${code.slice(3)}`);
  await expect
    .poll(() => screen.getByAltText("QR code").evaluate((qr) => qr.naturalWidth))
    .toBeGreaterThan(0);
  await expect(screen.locator(".masthead")).toBeHidden();
  await screen.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  expect(await screen.evaluate(() => window.locks)).toBe(2);

  for (const page of [ada, bo]) await ask(page, "enter", { topic });
  await expect(screen.locator(".big-arrivals bdi")).toHaveText(["عبد الرحمن", "<b>Ada</b>"]);
  await ask(ada, "start", { topic });
  await expect(screen.locator(".big-clock")).toHaveText(/9:\d\d/);
  await expect(screen.locator(".big-stage canvas")).toHaveAccessibleName(/^Round 1/);
  await expect(screen.locator(".big-code")).toBeVisible();

  const expectBack = await markPages(screen);
  await daemon.stop("SIGKILL");
  await expect(screen.getByText("Reconnecting")).toBeVisible();
  await daemon.start();
  await expectBack();
  await ask(ada, "finish", { topic });
  await expect(screen.locator(".big-clock")).toHaveText(/Overtime 0:\d\d/);

  const { match } = await watch(ada, topic);
  await ask(ada, "act", { topic: match, move: "rock", args: { round: 1 } });
  await ask(bo, "act", { topic: match, move: "spock", args: { round: 1 } });
  await expect(screen.locator(".big-featured h2")).toHaveText("عبد الرحمن wins");
  await expect(screen.locator(".big-standings li")).toHaveText(["1 عبد الرحمن 2", "2 <b>Ada</b> 0"]);
  await expect(screen.locator(".big-podium li")).toHaveText([
    /عبد الرحمن\s+1 2 points/,
    /<b>Ada<\/b>\s+2 0 points/,
  ]);
  await expectAccessible(screen);
});

test("a removed player's match leaves the big screen, though no other takes its place", async ({ visit }) => {
  const [ada, rude] = [await visit("/", { name: "Ada" }), await visit("/", { name: "Rude" })];
  const { topic } = await ask(ada, "host", {
    game: "rpsls",
    title: "Night",
    seconds: 600,
    options: { clock: 0 },
  });
  const screen = await visit(`/tournament/${topic}/screen`);
  for (const page of [ada, rude]) await ask(page, "enter", { topic });
  await ask(ada, "start", { topic });
  await expect(screen.locator(".big-featured h2")).toContainText("Rude");
  await expect(screen.locator(".big-stage canvas")).toBeVisible();

  const { id } = await watch(rude, "me");
  await ask(ada, "kick", { topic, player: id });
  await expect(screen.locator(".big-featured h2")).toHaveText("Featured match");
  await expect(screen.locator(".big-stage canvas")).toHaveCount(0);
  await expect(screen.locator(".big-screen")).not.toContainText("Rude");
});
