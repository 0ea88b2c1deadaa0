import { asText } from "../../support/frames.js";
import { stopClock } from "../../support/tetris.js";

/**
 * Lets a test take the server's place in a room. Pass `before` to visit. After `takeOver` the page's clock
 * stands, no request of its is answered, and it hears only what is given to `patch`.
 */
export function standIn() {
  let page;
  let socket;
  let room;
  let cut = false;
  return {
    before(opened) {
      page = opened;
      return page.routeWebSocket(/./, (near) => {
        socket = near;
        const far = near.connectToServer();
        near.onMessage((message) => cut || far.send(message));
        far.onMessage(
          asText((text) => {
            if (cut) return;
            const { topic, seq, data } = JSON.parse(text);
            if (data?.seats || (seq && topic === room?.topic)) room = { topic, seq };
            near.send(text);
          }),
        );
      });
    },
    async takeOver() {
      await stopClock(page);
      cut = true;
    },
    patch: (data) => socket.send(JSON.stringify({ type: "patch", topic: room.topic, seq: ++room.seq, data })),
  };
}

/** Draws a frame on a stopped clock, and returns the label that it gives a board. */
export async function nextLabel(board) {
  await board.page().clock.runFor(16);
  return board.getAttribute("aria-label");
}
