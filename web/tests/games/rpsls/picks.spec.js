import { createHash } from "node:crypto";
import { expectScores, playRound, prompt, restart, reveal, startMatch } from "../../support/duel.js";
import { button, expect, PHONE, rename, resize, test } from "../../support/fixtures.js";

const toast = (page) => page.locator("#toast");
const expectRound = (page, round) => expect(prompt(page)).toHaveText(`Round ${round}: pick your shape`);

/** A link on which the test can hold back the server's messages, lose the page's, or hang up. */
function faultyLink() {
  let held;
  const link = {
    losing: false,
    hold() {
      held = [];
    },
    held: () => held.join(),
    release() {
      for (const text of held) link.socket.send(text);
      held = undefined;
    },
    hangUp() {
      [held, link.losing] = [undefined, false];
      return link.socket.close({ code: 1012 });
    },
    before: (page) =>
      page.routeWebSocket(/\/ws/, (socket) => {
        const server = socket.connectToServer();
        link.socket = socket;
        socket.onMessage((text) => link.losing || server.send(text));
        server.onMessage((text) => (held ? held.push(text) : socket.send(text)));
      }),
  };
  return link;
}

test("keys go by their letters in a Latin layout, and by their places in others", async ({ visit }) => {
  const page = await visit("/play/rpsls");
  const keyboard = await page.context().newCDPSession(page);
  const press = async (key, code) => {
    for (const type of ["keyDown", "keyUp"])
      await keyboard.send("Input.dispatchKeyEvent", { type, key, code });
  };
  const presses = [
    ["к", "KeyR", "Rock"], // Russian
    ["p", "KeyR", "Paper"], // Dvorak
    ["(", "Digit5", "Spock"], // AZERTY
    ["۴", "Digit4", "Lizard"], // Persian
    ["े", "KeyS", "Scissors"], // Hindi
  ];
  for (const [i, [key, code, shape]] of presses.entries()) {
    await expectRound(page, i + 1);
    await press("n", "KeyL"); // Dvorak, and no shape's letter
    await press(key, code);
    await expect(page.locator(".strip li").last()).toContainText(`Round ${i + 1}: ${shape} against`);
  }
});

test("a pick shows before the server answers, and one made just after Restart is verified", async ({
  visit,
}) => {
  const link = faultyLink();
  const page = await visit("/play/rpsls", link);
  await button(page, "Restart").click();
  await expect(toast(page)).toHaveText("There is no score to wipe yet.");
  await playRound(1, [page, "Rock"]);
  await expectRound(page, 2);
  link.hold();
  await restart(page);
  await page.keyboard.press("k");
  await expect(prompt(page)).toHaveText("Sending your Spock…");
  await expect(page.locator(".pick.chosen span")).toHaveText("Spock");
  await restart(page); // the score still shows, so an impatient player asks again
  link.release();
  await expect(page.locator(".strip li")).toHaveText([/Round 1: Spock/]);
  await expect(page.locator(".audit summary")).toContainText("Verified.");
});

test("each round's hash is shown before its pick", async ({ visit }) => {
  const page = await visit("/play/rpsls");
  await page.locator(".audit summary").click();
  for (const round of [1, 2]) {
    await expectRound(page, round);
    const hash = await page.locator(".coming code").innerText();
    await expect(page.getByText(`Round ${round}’s hash: ${hash.slice(0, 12)}…`)).toBeVisible();
    await page.keyboard.press("r");
    await expect(page.locator(".commit")).toHaveText(hash);
    const revealed = await page.locator(".revealed").innerText();
    expect(createHash("sha256").update(revealed).digest("hex")).toBe(hash);
  }
});

test("a pick that is lost with the link says so, and one whose answer is lost counts", async ({ visit }) => {
  const link = faultyLink();
  const page = await visit("/play/rpsls", link);
  await expectRound(page, 1);
  link.losing = true;
  await page.keyboard.press("r");
  await link.hangUp();
  await expect(toast(page)).toHaveText("Your Rock did not reach the game. Pick again.");
  await expect(prompt(page)).toHaveText("Round 1: not sent, pick again");
  await expectScores(page, 0, 0, 0);

  link.hold();
  await page.keyboard.press("p");
  await expect.poll(link.held).toContain("last");
  await link.hangUp();
  await expectRound(page, 2);
  await expect(toast(page)).toBeEmpty();
});

test("on a phone held sideways, the shapes, the result and the score show together", async ({ visit }) => {
  const solo = await visit("/play/rpsls", PHONE);
  const [ada, bo] = await startMatch(visit, PHONE);
  await playRound(1, [solo, "Rock"], [ada, "Rock"], [bo, "Paper"]);
  for (const [width, height] of [
    [568, 320],
    [667, 375],
    [915, 412],
  ]) {
    for (const page of [solo, ada]) {
      await resize(page, { width, height });
      for (const part of [".scoreboard", ".arena canvas", ".prompt", ".picks"]) {
        await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
      }
    }
  }
});

test("a long right-to-left name is set apart and cut short on the canvas, never squeezed", async ({
  visit,
}) => {
  const before = (page) =>
    page.addInitScript(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y, room) {
        if (text.includes("wins")) window.headline = { text, excess: this.measureText(text).width - room };
        fillText.call(this, text, x, y, room);
      };
    });
  const [ada, bo] = await startMatch(visit, { ...PHONE, before });
  await rename(bo, `${"ش".repeat(23)}!`);
  await playRound(1, [ada, "Rock"], [bo, "Paper"]);
  await expect.poll(() => ada.evaluate(() => window.headline?.text)).toMatch(/^\u2068ش+…\u2069 wins!$/);
  expect(await ada.evaluate(() => window.headline.excess)).toBeLessThan(2);
  await expect(reveal(ada)).toHaveAccessibleName(/ش{23}! wins!/);
});
