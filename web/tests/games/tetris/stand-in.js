import { expect } from "../../support/fixtures.js";
import { asText } from "../../support/frames.js";
import { stopClock } from "../../support/tetris.js";

/**
 * Lets a test take the server's place in a room. Pass `before` to visit. After `takeOver` the page's clock
 * stands, no request of its is answered but by `refuse`, and it hears only what is given to `patch`.
 */
export function standIn() {
  let page;
  let socket;
  let room;
  let cut = false;
  const unanswered = [];
  return {
    before(opened) {
      page = opened;
      return page.routeWebSocket(/./, (near) => {
        socket = near;
        const far = near.connectToServer();
        near.onMessage((message) => (cut ? unanswered.push(JSON.parse(message)) : far.send(message)));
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
    /** Waits for the next move, and refuses it. */
    async refuse(code, message) {
      await expect.poll(() => unanswered.some(({ op }) => op === "act")).toBe(true);
      const { id } = unanswered.splice(0).find(({ op }) => op === "act");
      socket.send(JSON.stringify({ type: "error", re: id, code, message }));
    },
  };
}

/** Draws a frame on a stopped clock, and returns the label that it gives a board. */
export async function nextLabel(board) {
  await board.page().clock.runFor(16);
  return board.getAttribute("aria-label");
}
