// A whole evening, in real time: npx playwright test --project=event

import { readFile } from "node:fs/promises";
import { placePiece } from "../support/battle.js";
import { addUp, keepPlaying, pickAShape, startLedger } from "../support/crowd.js";
import { button, DESKTOP, expect, expectNoSidewaysScroll, PHONE, test } from "../support/fixtures.js";
import { link } from "../support/lobby.js";
import { expectReconnecting, markPages } from "../support/outage.js";
import { expectScene, hostTournament, joinAs, standing } from "../support/tournament.js";

const BOTS = 30;
const MINUTES = 3;
const PROJECTOR = { width: 1920, height: 1080 };
const BIG_PHONE = { ...PHONE, viewport: { width: 390, height: 844 }, colorScheme: "dark" };
const SIDEWAYS_PHONE = { ...PHONE, viewport: { width: 740, height: 360 } };
/** The last three come late, stall and are removed. */
const GUESTS = [
  ["Ada", PHONE],
  ["=1+1", DESKTOP],
  ["Ζωή", SIDEWAYS_PHONE],
  ["Late Lou", BIG_PHONE],
  ["Idle Ida", PHONE],
  ["Rude Rex", BIG_PHONE],
];
const GAMES = [
  ["rpsls", "Rock Paper Scissors Lizard Spock", pickAShape],
  ["battle", "Battle", placePiece],
];

test.use({ outages: true, env: { THROWDOWN_PUBLIC_URL: "https://play.example.com" } });

const patiently = expect.configure({ timeout: (MINUTES + 2) * 60_000 });

test("an evening of two arenas adds up", async ({ visit, daemon }) => {
  test.setTimeout(20 * 60_000);
  const ledger = startLedger(daemon.url);
  const host = await visit("/", { name: "Host" });
  const guests = [];
  for (const [, device] of GUESTS) {
    guests.push(await visit("/t", { ...device, reducedMotion: "reduce", before: ledger.before }));
  }
  for (const game of GAMES)
    await test.step(game[1], () => holdArena({ daemon, ledger, host, guests }, ...game));
});

async function holdArena({ daemon, ledger, host, guests }, game, title, move) {
  const [ada, formula, sideways, late, idle, rude] = guests;
  const stops = [];

  async function look(moment, pages) {
    for (const [who, page] of Object.entries(pages)) {
      const path = test.info().outputPath(`${game}-${moment}-${who}.png`);
      await page.screenshot({ path, scale: "css", animations: "disabled" });
      await expectNoSidewaysScroll(page);
    }
  }

  function clockIsBelow(seconds) {
    const read = async () => {
      const [, m = 0, s = 0] =
        (await screen.locator(".big-clock").textContent()).match(/^\s*(\d):(\d\d)/) ?? [];
      return 60 * m + Number(s);
    };
    return patiently.poll(read).toBeLessThan(seconds);
  }

  async function join(page) {
    await page.goto("/t");
    await page.getByLabel("Type the code").fill(code.toLowerCase());
    await button(page, "Find it").click();
    await joinAs(page, GUESTS[guests.indexOf(page)][0]);
    if (page !== idle) stops.push(keepPlaying(page, move));
  }

  await host.goto("/");
  const code = await hostTournament(host, title, (form) => form.getByLabel("Minutes").fill(`${MINUTES}`));
  const [screen] = await Promise.all([
    host.context().waitForEvent("page"),
    link(host, "Open the big screen").click(),
  ]);
  await screen.setViewportSize(PROJECTOR);
  try {
    stops.push(await ledger.enterBots(code, BOTS));
    for (const page of guests) if (page !== late) await join(page);
    await expect(screen.getByText(`${BOTS + 5} players in`)).toBeVisible();
    await look("1-ready", { screen, host, ada });
    await button(host, "Start the tournament").click();

    await clockIsBelow(170);
    await join(late);
    await expect(standing(late).first()).toContainText(`of ${BOTS + 6}`);
    await look("2-playing", { screen, host, ada, formula, sideways, late });
    await button(host, "Manage Rude Rex").press("Enter");
    await button(host, "Remove the player").click();
    await expectScene(rude, "The host has removed you");
    await patiently(idle.getByRole("heading", { name: "Are you still there?" })).toBeVisible();
    await look("3-out", { idle, rude });

    if (game === "rpsls") {
      await clockIsBelow(100);
      const expectBack = await markPages(screen, host, ...guests);
      await daemon.stop("SIGKILL");
      await expectReconnecting(screen, ada);
      await look("4-killed", { screen, ada });
      await daemon.start();
      await expectBack();
    }
    await clockIsBelow(30);
    await look("5-late", { screen, ada, sideways, late });
    await patiently(screen.locator(".big-podium")).toBeVisible();
    await expectAgreement(
      { host, screen, guests },
      (await ledger.records()).filter((r) => r.game === game),
    );
    await look("6-over", { screen, host, ada, sideways, late, idle });
  } finally {
    for (const stop of stops) await stop();
  }
  await screen.close();
}

/** Checks the CSV, the podium and each guest's own screen against the sum of the records. */
async function expectAgreement({ host, screen, guests }, records) {
  const csv = link(host, "Download as CSV");
  const listed = await host.request.get((await csv.getAttribute("href")).replace(".csv", ""));
  const totals = addUp(records);
  const field = (await listed.json()).map(({ id, name }, i) => ({ place: i + 1, name, ...totals[id] }));
  const points = field.map((player) => player.points);
  expect(field).toHaveLength(BOTS + 5);
  expect(points).toEqual(points.toSorted((a, b) => b - a));

  const [download] = await Promise.all([host.waitForEvent("download"), csv.click()]);
  const lines = field.map((p) => [p.place, p.name.replace(/^=/, "'="), p.points, p.played, p.wins].join());
  expect((await readFile(await download.path(), "utf8")).split("\r\n")).toEqual([
    "\ufeffplace,name,points,played,wins",
    ...lines,
    "",
  ]);

  const podium = field.slice(0, 3);
  await expect(screen.locator(".big-podium bdi")).toHaveText(podium.map(({ name }) => name));
  await expect(screen.locator(".big-podium strong")).toHaveText(podium.map((p) => `${p.points} points`));
  for (const [i, page] of guests.slice(0, -1).entries()) {
    const { place, points, played } = field.find(({ name }) => name === GUESTS[i][0]);
    await expect(standing(page)).toHaveText([RegExp(`^${place}\\D\\D of`), RegExp(`^${points} point`)]);
    expect(played, `${GUESTS[i][0]}'s matches`).toBeGreaterThan(GUESTS[i][0] === "Idle Ida" ? 0 : 1);
  }
  const abandoned = records.filter(({ result }) => result.reason === "abandoned");
  console.log(`${records.length} matches, ${abandoned.length} abandoned. ${lines.join(" | ")}`);
  expect(abandoned.length / records.length, "the share of matches that were cut short").toBeLessThan(0.1);
}
