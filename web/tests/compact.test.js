import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Decoder } from "../static/connection/decoder.js";
import { connect } from "../static/throwdown.js";
import { FakeSocket } from "./support/socket.js";

const binary = (hex) => Uint8Array.from(Buffer.from(hex, "hex")).buffer;
const state = (topic, seq, channel) => ({ type: "state", topic, seq, channel, data: {} });

function decoderAfter(message) {
  const decoder = new Decoder();
  decoder.decode(JSON.stringify(message));
  return decoder;
}

function start(t, options) {
  const server = connect({ url: "https://games.test", WebSocket: FakeSocket, ...options });
  t.after(server.close);
  const socket = FakeSocket.all.at(-1);
  socket.greet();
  return { server, socket };
}

test("the frames that the server's tests pin are read as the patches that they stand for", () => {
  const file = new URL("../../client/compact/testdata/vectors.json", import.meta.url);
  const vectors = JSON.parse(readFileSync(file, "utf8"));
  assert.ok(vectors.length > 0);
  const decoder = decoderAfter(state("t", 1, 2));
  for (const [i, { hex, ...patch }] of vectors.entries()) {
    assert.deepEqual(decoder.decode(binary(hex)), { type: "patch", topic: "t", seq: i + 2, ...patch });
  }
  assert.equal({}.polluted, undefined);
});

test("a channel counts text patches too, and starts afresh with each state", () => {
  const decoder = decoderAfter(state("one", 5, 1));
  decoder.decode(binary("01820061780201"));
  decoder.decode('{"type":"patch","topic":"one","seq":7,"data":{"x":1e40}}');
  decoder.decode('{"type":"ok","topic":"one","re":1}');
  assert.deepEqual(decoder.decode(binary("010202")), { type: "patch", topic: "one", seq: 8, data: { x: 2 } });

  decoder.decode(JSON.stringify(state("two", 1, 1)));
  const patch = decoder.decode(binary("01820061790203"));
  assert.deepEqual(patch, { type: "patch", topic: "two", seq: 2, data: { y: 3 } });
});

test("a frame that is cut, or names what is unknown, is an error", () => {
  for (const hex of ["", "02", "010501", "01009f01", "01006378", "010019ff", "01009affffffff", "010040"]) {
    assert.throws(() => decoderAfter(state("t", 1, 1)).decode(binary(hex)), Error, hex);
  }
});

test("compact patches are offered first, unless plain JSON is asked for", (t) => {
  assert.deepEqual(start(t).socket.protocols, ["throwdown.v1.cbor", "throwdown.v1", "throwdown.key."]);
  assert.deepEqual(start(t, { plainJSON: true }).socket.protocols, ["throwdown.v1", "throwdown.key."]);
});

test("a binary patch answers its request, even on a topic that nobody watches any more", async (t) => {
  const { server, socket } = start(t);
  const views = [];
  const room = server.watch("r", (view) => views.push(view));
  socket.say(state("r", 1, 1));
  socket.onmessage({ data: binary("01820061780201") });
  const answer = room.request("act");
  room.stop();
  socket.onmessage({ data: binary("20020202") });
  assert.deepEqual((await answer).data, { x: 2 });
  assert.deepEqual(views, [{}, { x: 1 }]);
});
