import assert from "node:assert/strict";
import { test } from "node:test";
import { embed } from "../../static/throwdown.js";
import { settled } from "../support/socket.js";

const GAMES = "https://games.test";
const page = new EventTarget();
Object.assign(globalThis, {
  location: { href: "https://site.test/" },
  addEventListener: page.addEventListener.bind(page),
  removeEventListener: page.removeEventListener.bind(page),
});

/** Asks as a frame's page does, and returns the tokens that it is sent. */
async function tokensFor({ contentWindow: source }, origin = GAMES) {
  const tokens = [];
  const ports = [{ postMessage: ({ token }) => tokens.push(token) }];
  page.dispatchEvent(
    Object.assign(new Event("message"), { data: "throwdown.v1.token", source, origin, ports }),
  );
  await settled();
  return tokens;
}

test("a frame that is embedded again gets only the latest user's token", async () => {
  const frame = { contentWindow: {} };
  embed(frame, { url: GAMES, token: "ada" });
  const stop = embed(frame, { url: GAMES, token: "bo" });
  assert.deepEqual(await tokensFor(frame), ["bo"]);
  stop();
  assert.deepEqual(await tokensFor(frame), []);
});

test("a token goes to no other frame, and to no other origin in the frame", async () => {
  const frame = { contentWindow: {} };
  embed(frame, { url: GAMES, token: "ada" });
  assert.deepEqual(await tokensFor({ contentWindow: {} }), []);
  assert.deepEqual(await tokensFor(frame, "https://other.test"), []);
  assert.deepEqual(await tokensFor(frame), ["ada"]);
});
