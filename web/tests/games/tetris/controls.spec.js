import { expectAccessible } from "../../support/a11y.js";
import { button, DESKTOP, expect, PHONE, test } from "../../support/fixtures.js";
import {
  cellsOf,
  expectDrawn,
  paints,
  press,
  recordPaints,
  start,
  stopClock,
  wiretap,
} from "../../support/tetris.js";

const SIDEWAYS = { ...PHONE, viewport: { width: 568, height: 320 } };

async function begin(visit, device, origin = "") {
  const tap = wiretap();
  const page = await visit(`${origin}/play/tetris`, { ...device, before: tap.before });
  await page.evaluate(recordActs);
  await start(page);
  await expectDrawn(page, tap);
  return { page, tap };
}

/** Puts a finger on a button, and returns what moves or lifts it. */
async function touch(page, name) {
  const { x, y, width, height } = await button(page, name).boundingBox();
  const cdp = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) => cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
  const point = { x: x + width / 2, y: y + height / 2 };
  await send("touchStart", point);
  return { drag: (dy) => send("touchMove", { ...point, y: point.y + dy }), lift: () => send("touchEnd") };
}

/** Notes moves in the page, where the list is never behind. */
function recordActs() {
  window.acts = [];
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    const request = JSON.parse(text);
    if (request.op === "act") window.acts.push(request);
    send.call(this, text);
  };
}

const sentMoves = (page) => page.evaluate(() => window.acts.map(({ move }) => move));

test.describe("at a round trip of 300 ms", () => {
  test.use({ delay: 150, tick: "1h" });

  for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`on a ${size} each move is drawn in the next frame, and none is taken back`, async ({
      visit,
      relay,
    }) => {
      const { page, tap } = await begin(visit, device, relay.url);
      const { piece } = tap.state;
      let [x, y] = cellsOf(piece).at(-1);
      await recordPaints(page);
      const path = [];
      for (const move of ["Right", "Right", "Down", "Right", "Left", "Down", "Down"]) {
        x += { Left: -1, Right: 1, Down: 0 }[move];
        y += move === "Down" ? 1 : 0;
        path.push({ x, y });
        await (device.hasTouch ? button(page, move).tap() : page.keyboard.press(`Arrow${move}`));
        await page.evaluate(() => new Promise(requestAnimationFrame));
      }
      await expect.poll(() => tap.state.piece).toMatchObject({ x: 2, y: piece.y + 3 });
      await expectDrawn(page, tap);

      const changes = (await paints(page)).filter(
        (now, i, all) => now.x !== all[i - 1]?.x || now.y !== all[i - 1]?.y,
      );
      const presses = await page.evaluate(() => window.presses);
      expect(changes).toMatchObject(path.map((cell, i) => ({ ...cell, frame: presses[i] + 1 })));
    });
  }

  test("two tabs whose moves cross both end where the server does", async ({ visit, relay, server }) => {
    const { page, tap } = await begin(visit, DESKTOP, relay.url);
    const near = await page.context().newPage();
    await near.goto(`${server}/play/tetris`);
    await expect(near.locator(".state")).toHaveText("Game on");
    await Promise.all([press(page, "ArrowRight", 2), press(near, "ArrowRight", 3)]);
    await expect.poll(() => tap.state.piece.x).toBe(5);
    for (const tab of [page, near]) await expectDrawn(tab, tap);
  });

  test.describe("under gravity", () => {
    test.use({ tick: "400ms" });

    test("held and late keys do not reach the next piece", async ({ visit, relay }) => {
      const { page, tap } = await begin(visit, DESKTOP, relay.url);
      await page.keyboard.down("ArrowDown");
      // The wiggle keeps moves on their way at the instant when the piece lands.
      await page.evaluate(async () => {
        const canvas = document.querySelector(".well canvas");
        const frame = () => new Promise(requestAnimationFrame);
        const aloft = () => canvas.ariaLabel.includes("above the grid");
        while (aloft()) await frame();
        const wiggle = ["ArrowRight", "ArrowLeft"];
        for (let i = 0; !aloft(); i++) {
          for (const type of ["keydown", "keyup"])
            dispatchEvent(new KeyboardEvent(type, { key: wiggle[i % 2] }));
          await frame();
        }
      });
      await expect.poll(() => tap.state.piece.y).toBeGreaterThanOrEqual(0);
      expect(tap.state.piece).toMatchObject({ n: 2, x: 0 });
      expect(new Set(await page.evaluate(() => window.acts.map(({ args }) => args.n)))).toEqual(new Set([1]));
    });
  });
});

test.describe("with gravity held", () => {
  test.use({ tick: "1h" });

  test("a held key repeats after 170 ms, then every 35 ms, whatever the system does", async ({ visit }) => {
    const { page } = await begin(visit, DESKTOP);
    await stopClock(page);
    for (let i = 0; i < 4; i++) await page.keyboard.down("ArrowDown");
    for (const [ms, moves] of [
      [169, 1],
      [1, 2],
      [34, 2],
      [1, 3],
      [350, 13],
    ]) {
      await page.clock.runFor(ms);
      expect(await sentMoves(page)).toHaveLength(moves);
    }
    await page.keyboard.up("ArrowDown");
    await page.clock.runFor(500);
    expect(await sentMoves(page)).toHaveLength(13);
  });

  test("of left and right the newer wins, until it is let go", async ({ visit }) => {
    const { page } = await begin(visit, DESKTOP);
    await stopClock(page);
    await page.keyboard.down("ArrowRight");
    await page.clock.runFor(205);
    await page.keyboard.down("ArrowLeft");
    await page.clock.runFor(175);
    await page.keyboard.up("ArrowLeft");
    await page.clock.runFor(35);
    expect(await sentMoves(page)).toEqual(["right", "right", "right", "left", "left", "right"]);
  });

  test("waiting for a match leaves board and buttons on a phone's screen", async ({ visit }) => {
    const page = await visit("/", PHONE);
    await button(page, "Quick match").click();
    await page.locator('.game[data-to="play/tetris"]').click();
    await start(page);
    await page.evaluate(() => scrollTo(0, 0));
    for (const part of [page.locator(".well canvas"), button(page, "Down"), button(page, "Stop looking")]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
  });

  test("the buttons work from the keyboard, and an idle board draws nothing", async ({ visit }) => {
    const { page, tap } = await begin(visit, DESKTOP);
    await stopClock(page);
    await button(page, "Right").press("Enter");
    await button(page, "Right").click();
    await expect.poll(() => tap.state.piece.x).toBe(2);
    await recordPaints(page);
    await expect(async () => {
      const before = await paints(page);
      await page.clock.runFor(1000);
      expect(await paints(page)).toEqual(before);
    }).toPass({ timeout: 5000 });
    await expectDrawn(page, tap);
    expect(await sentMoves(page)).toEqual(["right", "right"]);
  });

  for (const [way, device] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
    test(`a 3x phone held ${way} shows it all sharp, and takes holds and fast taps`, async ({ visit }) => {
      const { page, tap } = await begin(visit, { ...device, deviceScaleFactor: 3 });
      const canvas = page.locator(".well canvas");
      for (const part of [canvas, page.locator(".pad")]) await expect(part).toBeInViewport({ ratio: 1 });
      const { width, height } = await canvas.boundingBox();
      expect(await canvas.evaluate((it) => [it.width, it.height])).toEqual([3 * width, 3 * height]);
      await expectAccessible(page);

      await stopClock(page);
      const finger = await touch(page, "Down");
      await page.clock.runFor(240);
      for (const dy of [-20, -60, -120]) await finger.drag(dy);
      await finger.lift();
      await page.clock.runFor(500);
      expect(await sentMoves(page)).toEqual(Array(4).fill("down"));

      for (let i = 0; i < 5; i++) await (await touch(page, "Right")).lift();
      await expect.poll(() => tap.state.piece.x).toBe(5);
      for (const part of [".state", ".well", ".pad"]) {
        await expect(page.locator(part)).toHaveCSS("user-select", "none");
      }
      await expect(page.locator(".tetris")).toHaveCSS("touch-action", "manipulation");
      await expect(page.locator("html")).toHaveCSS("overscroll-behavior-y", "none");
      expect(await page.evaluate(() => [visualViewport.scale, scrollY, `${getSelection()}`])).toEqual([
        1,
        0,
        "",
      ]);
      expect(await sentMoves(page)).toHaveLength(9);
    });
  }
});

test.describe("under gravity", () => {
  test.use({ tick: "400ms" });

  test("the piece falls on under a held key, which does not stick when the window is left", async ({
    visit,
  }) => {
    const { page, tap } = await begin(visit, DESKTOP);
    const fall = async (rows) => {
      const { y } = tap.state.piece;
      await expect.poll(() => tap.state.piece.y, { intervals: [50] }).toBeGreaterThanOrEqual(y + rows);
    };
    await page.keyboard.down("ArrowRight");
    await fall(2);
    await expect.poll(() => cellsOf(tap.state.piece).some(([x]) => x === 9)).toBe(true);

    await stopClock(page);
    await page.keyboard.down("ArrowLeft");
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    const sent = await sentMoves(page);
    expect(sent.at(-1)).toBe("left");
    await page.clock.runFor(1000);
    await fall(1);
    expect(await sentMoves(page)).toEqual(sent);
  });
});
