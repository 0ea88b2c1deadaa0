import { expectScores, playRound, prompt, reveal, startMatch } from "../support/duel.js";
import { button, expect, nameField, test } from "../support/fixtures.js";
import { banner, expectReconnecting, markPages } from "../support/outage.js";
import { expectDrawn, placed, press, start, wiretap } from "../support/tetris.js";

test.use({ outages: true });

const moves = (tap) => tap.sent.filter(({ op }) => op === "act");

/** Presses Down 20 times in the task that shows the start. After a tick the last press would do nothing, and not be sent. */
function dropOnStart(page) {
  return page.locator(".tetris").evaluate((screen) => {
    const observer = new MutationObserver(() => {
      if (screen.dataset.status !== "playing") return;
      observer.disconnect();
      for (let i = 0; i < 20; i++) {
        for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { key: "ArrowDown" }));
      }
    });
    observer.observe(screen, { attributeFilter: ["data-status"] });
  });
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`after ${signal} a match goes on with its score and its waiting pick`, async ({ visit, daemon }) => {
    const [ada, bo] = await startMatch(visit);
    await playRound(1, [ada, "Spock"], [bo, "Rock"]);
    await expectScores(ada, 1, 0, 0);
    await button(ada, "Paper").click();
    await expect(prompt(ada)).toHaveText("Waiting for the other pick…");
    const expectBack = await markPages(ada, bo);

    await daemon.stop(signal);
    await expectReconnecting(ada, bo);
    await button(bo, "Scissors").click(); // would win the round if it were kept and sent later
    await daemon.start();
    await expectBack();

    await expect(ada.locator(".far .note")).toBeEmpty();
    await playRound(2, [bo, "Rock"]);
    await expect(reveal(ada)).toHaveAccessibleName("Round 2: You win! Paper covers Rock");
    await expectScores(bo, 0, 0, 2);
  });

  test.describe(() => {
    test.use({ tick: "500ms" });

    test(`after ${signal} Tetris goes on with its landed pieces`, async ({ visit, daemon }) => {
      const [tap, watched] = [wiretap(), wiretap()];
      const page = await visit("/play/tetris", { before: tap.before });
      await expect(page.getByLabel("Link for spectators")).toHaveValue(/\/watch\//);
      const link = await page.getByLabel("Link for spectators").inputValue();
      const fan = await visit(link, { before: watched.before });
      const expectBack = await markPages(page, fan);
      await dropOnStart(page);
      await start(page);
      await expect.poll(() => placed(tap.state)).toBe(4);
      const { y } = tap.state.piece;
      await expect.poll(() => tap.state.piece.y).toBeGreaterThan(y + 2); // it landed over a second ago

      await daemon.stop(signal);
      await expectReconnecting(page, fan);
      const before = tap.state;
      await press(page, "ArrowRight", 3);
      await daemon.start();
      await expectBack();

      await page.keyboard.press("ArrowRight");
      const after = { rows: before.rows, piece: { kind: before.piece.kind, n: 2, x: 1 } };
      for (const seen of [tap, watched]) await expect.poll(() => seen.state).toMatchObject(after);
      expect(moves(tap)).toHaveLength(21);
      await expectDrawn(page, tap);
    });
  });
}

test.describe("when the network goes silent", () => {
  test.use({ tick: "1h", delay: 20 });

  test("the page says so within ten seconds, comes back, and drops the lost moves", async ({
    visit,
    relay,
  }) => {
    const tap = wiretap();
    const page = await visit(`${relay.url}/play/tetris`, { before: tap.before });
    const expectBack = await markPages(page);
    await start(page);

    relay.silence();
    await Promise.all([expectReconnecting(page), press(page, "ArrowRight", 3)]);
    await expect.poll(relay.waiting).toBeGreaterThan(0);
    relay.restore();
    await expectBack();

    const { y } = tap.state.piece;
    await page.keyboard.press("ArrowDown");
    await expect.poll(() => tap.state.piece).toMatchObject({ x: 0, y: y + 1 });
    expect(moves(tap)).toHaveLength(4);
    await expectDrawn(page, tap);
  });
});

test.describe("on a full server", () => {
  test.use({ env: { THROWDOWN_MAX_CONNS: "1" } });

  test("the page gives the reason, and gets in once there is room", async ({ visit, page, server }) => {
    const first = await visit("/");
    await page.goto(server);
    await expect(banner(page)).toContainText("The server is full.");
    await first.close();
    await expect(banner(page)).toBeHidden();
    await expect(nameField(page)).not.toHaveValue("");
  });
});
