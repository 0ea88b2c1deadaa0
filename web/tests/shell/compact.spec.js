import { expect, test } from "../support/fixtures.js";
import { startRelay } from "../support/relay.js";
import { expectDrawn, press, start, wiretap } from "../support/tetris.js";

test.use({ tick: "1h" });

for (const plain of [false, true]) {
  const title = plain
    ? "patches come as text from a server that has no compact ones"
    : "patches come compact";
  test(title, async ({ visit, server }) => {
    const relay = await startRelay(server, { plain });
    const [tap, frames] = [wiretap(), []];
    function before(page) {
      tap.before(page);
      page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload)));
    }
    const page = await visit(`${relay.url}/play/tetris`, { before });
    await start(page);
    await press(page, "ArrowRight", 2);
    await expect.poll(() => tap.state.piece.x).toBe(2);
    await expectDrawn(page, tap);
    const sizes = frames.filter(Buffer.isBuffer).map(({ length }) => length);
    if (plain) expect(sizes).toEqual([]);
    else expect(sizes).toContain(4);
    await page.close();
    await relay.close();
  });
}
