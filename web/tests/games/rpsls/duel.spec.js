import { createHash } from "node:crypto";
import { expectAccessible } from "../../support/a11y.js";
import { expectIdle, playRound, prompt, restart, reveal, startMatch } from "../../support/duel.js";
import { button, DESKTOP, expect, LAN_HOST, PHONE, rename, test } from "../../support/fixtures.js";
import { asText } from "../../support/frames.js";

const finding = (page) => page.locator(".audit summary");
const announcer = (page) => page.locator("#announcer");
const expectRound = (page, round) => expect(prompt(page)).toHaveText(`Round ${round}: pick your shape`);

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`reveals are verified, and a reload keeps the strip but checks nothing (${size})`, async ({
    visit,
  }) => {
    const page = await visit("/play/rpsls", device);
    await expect(finding(page)).toContainText("Sealed.");
    for (let round = 1; round <= 7; round++) {
      await page.keyboard.press("r");
      await expectRound(page, round + 1);
    }
    await expect(finding(page)).toContainText("Verified.");
    const strip = [2, 3, 4, 5, 6, 7].map((round) => new RegExp(`Round ${round}: Rock against`));
    await expect(page.locator(".strip li")).toHaveText(strip);
    await expectIdle(page);
    await expectAccessible(page);
    await page.reload();
    await expect(finding(page)).toContainText("Not checked.");
    await expect(page.locator(".strip li")).toHaveText(strip);
    await restart(page);
    await expect(page.locator(".strip")).toBeHidden();
  });

  test(`namesakes, an absence and a rematch offer are shown and announced (${size})`, async ({ visit }) => {
    const [ada, bo] = await startMatch(visit, device);
    const match = bo.url();
    await bo.goto("about:blank");
    await expect(ada.locator(".absence")).toHaveText(/Bo is away, and forfeits in \d+ seconds/);
    await expect(announcer(ada)).toContainText("Bo is away");
    await expectAccessible(ada);
    await bo.goto(match);
    await expect(announcer(ada)).toHaveText("Bo is back.");
    await expect(ada.locator(".absence")).toBeHidden();
    await rename(bo, "Ada");
    await expect(ada.locator(".seat-tag")).toHaveText([/^#/, /^#/]);
    for (const round of [1, 2, 3]) await playRound(round, [ada, "Paper"], [bo, "Rock"]);
    await button(bo, "Rematch").click();
    await expect(ada.getByRole("status").filter({ hasText: /Ada #.+ wants a rematch!/ })).toBeVisible();
    await expectIdle(ada);
    await expectAccessible(ada);
    await ada.keyboard.press("Enter");
    await expect(ada.getByRole("group", { name: "Your pick" })).toBeFocused();
  });
}

test("the strip and the commit check show on a laptop without scrolling", async ({ visit }) => {
  const page = await visit("/play/rpsls", { viewport: { width: 1280, height: 720 } });
  await playRound(1, [page, "Rock"]);
  for (const part of [".strip", ".audit summary b"]) {
    await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
  }
});

test("a forged reveal is flagged, even if a commit to fit it comes after the pick", async ({ visit }) => {
  const nonce = "0".repeat(32);
  const commit = createHash("sha256").update(`paper:${nonce}`).digest("hex");
  const before = (page) =>
    page.routeWebSocket(/\/ws$/, (route) => {
      let extra = 0;
      route.connectToServer().onMessage(
        asText((text) => {
          const message = JSON.parse(text);
          const { type, topic, seq, data } = message;
          if (type === "patch" && data.state?.last) {
            route.send(JSON.stringify({ type, topic, seq: seq + extra++, data: { state: { commit } } }));
            Object.assign(data.state.last, { b: "paper", nonce });
            message.seq += extra;
          }
          route.send(JSON.stringify(message));
        }),
      );
    });
  const page = await visit("/play/rpsls", { ...PHONE, before });
  await button(page, "Rock").click();
  await expect(finding(page)).toContainText("Forged!");
  await expect(finding(page)).toBeInViewport();
  await expect(announcer(page)).toContainText("Forged!");
  await expectAccessible(page);
});

test("without crypto.subtle the page gives values that check out by hand", async ({ visit, server }) => {
  const page = await visit(`http://${LAN_HOST}:${new URL(server).port}/play/rpsls`, PHONE);
  await button(page, "Rock").tap();
  await page.getByText("Check it yourself.").tap();
  const revealed = await page.locator(".revealed").textContent();
  await expect(page.locator(".commit")).toHaveText(createHash("sha256").update(revealed).digest("hex"));
  await expect(page.getByText(`printf %s ${revealed} | shasum -a 256`)).toBeVisible();
  await expectAccessible(page);
});

test("a double tap is one pick, also where taps are not counted", async ({ visit }) => {
  const page = await visit("/play/rpsls", PHONE);
  await expectRound(page, 1);
  // An event is stamped when it is made, so these are a double tap however slowly they are delivered.
  const taps = await page.evaluateHandle(() =>
    [1, 2].map(() => [
      new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }),
      new MouseEvent("click", { bubbles: true, detail: 1 }),
    ]),
  );
  const tap = () =>
    button(page, "Rock").evaluate(
      (rock, taps) => taps.shift().map((event) => rock.dispatchEvent(event)),
      taps,
    );
  await tap();
  await expectRound(page, 2);
  await tap();
  await button(page, "Spock").tap();
  await expect(page.locator(".strip li")).toHaveText([/Round 1: Rock/, /Round 2: Spock/]);
});

test("an animation holds up no pick, and reduced motion has none", async ({ visit }) => {
  const page = await visit("/play/rpsls", { before: (page) => page.clock.install() });
  const picture = () => reveal(page).evaluate((canvas) => canvas.toDataURL());
  const movesAfterPick = async (round) => {
    await page.keyboard.press("r");
    await expectRound(page, round + 1);
    await page.clock.runFor(40);
    const early = await picture();
    await page.clock.runFor(60);
    return early !== (await picture());
  };
  await expectRound(page, 1);
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 30_000));
  expect([await movesAfterPick(1), await movesAfterPick(2)]).toEqual([true, true]);
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await movesAfterPick(3)).toBe(false);
});
