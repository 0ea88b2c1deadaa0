import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { connect } from "../static/throwdown.js";
import { FakeSocket, settled } from "./support/socket.js";

// These run with no DOM and no global WebSocket, as a program in Node 20 does.

const { all: sockets } = FakeSocket;
const socket = () => sockets.at(-1);
let statuses, servers;

function start(options) {
  const onStatus = (status, _reason, cause) => statuses.push(cause ?? status);
  servers.push(connect({ url: "https://games.test", WebSocket: FakeSocket, onStatus, ...options }));
  return servers.at(-1);
}

function drop() {
  socket().onclose({ code: 1006, reason: "" });
  mock.timers.tick(5000);
  return settled();
}

const offered = (kind) =>
  socket()
    .protocols.find((name) => name.startsWith(`throwdown.${kind}.`))
    ?.split(`${kind}.`)[1];
const token = () => offered("bearer") && Buffer.from(offered("bearer"), "base64url").toString();

function shelf() {
  const items = new Map();
  return { getItem: (name) => items.get(name), setItem: (name, key) => items.set(name, key) };
}

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] });
  [sockets.length, statuses, servers] = [0, [], []];
});

afterEach(() => {
  for (const server of servers) server.close();
  mock.reset();
});

test("a server's address works however it is written", () => {
  for (const [url, expected] of [
    ["http://games.test:8080", "ws://games.test:8080/ws"],
    [" HTTPS://Games.test/arcade\r\n", "wss://games.test/arcade/ws"],
    ["wss://games.test/arcade/", "wss://games.test/arcade/ws"],
    ["https://games.test//arcade//", "wss://games.test/arcade/ws"],
    ["ws://[::1]:8080/arcade/ws", "ws://[::1]:8080/arcade/ws"],
    [new URL("https://games.test/?bot=1&profile=2#top"), "wss://games.test/ws?bot=1&profile=2"],
  ]) {
    start({ url });
    assert.equal(socket().url.href, expected);
  }
});

test("options that cannot work are refused at once", () => {
  for (const url of [
    undefined,
    "",
    "games.test",
    "localhost:8080",
    "/games",
    "ftp://games.test",
    new URL("ftp://games.test"),
  ]) {
    assert.throws(() => start({ url }), /url/);
  }
  assert.throws(() => start({ url: "http://games.test?profile=5" }), /profile/);
  assert.throws(() => start({ token: { value: "secret" } }), /token/);
  assert.throws(() => start({ WebSocket: null }), /WebSocket/);
  assert.equal(sockets.length, 0);
});

test("without storage, each connection is its own player, and stays so across reconnects", async () => {
  start();
  socket().say({ type: "key", key: "1.ada.x" });
  assert.deepEqual(statuses, [], "a key does not show that the player is in");
  await drop();
  assert.equal(offered("key"), "1.ada.x");
  start();
  assert.equal(offered("key"), "");
});

test("storage keeps a key for each server and profile, and a damaged one counts as none", () => {
  const storage = shelf();
  start({ storage });
  socket().say({ type: "key", key: "1.ada.x" });
  for (const [url, key] of [
    ["wss://games.test/ws?profile=1", "1.ada.x"],
    ["https://games.test?profile=2", ""],
    ["https://games.test/arcade", ""],
    ["https://other.test", ""],
  ]) {
    start({ storage, url });
    assert.equal(offered("key"), key, url);
  }
  start({ storage: { getItem: () => "1.ada.x\r\n" } });
  assert.equal(offered("key"), "1.ada.x");
  start({ storage: { getItem: () => '{"not": "a key"}' } });
  assert.equal(offered("key"), "");
});

test("two tabs that first connect together become one player", () => {
  const storage = shelf();
  start({ storage });
  start({ storage });
  sockets[0].say({ type: "key", key: "1.ada.x" });
  sockets[1].say({ type: "key", key: "1.bo.x" });
  mock.timers.tick(250);
  assert.equal(offered("key"), "1.ada.x");
});

for (const [cause, nextKey] of Object.entries({ deleted: "", banned: "1.ada.x" })) {
  test(`the key of a player who is ${cause} is ${nextKey ? "kept" : "dropped"}`, () => {
    const storage = shelf();
    start({ storage });
    socket().say({ type: "key", key: "1.ada.x" });
    socket().onclose({ code: 4003, reason: `You have been ${cause}.` });
    assert.deepEqual(statuses, [cause]);
    start({ storage });
    assert.equal(offered("key"), nextKey);
  });
}

test("a token is asked for at each attempt, and a failure to get one is tried again", async () => {
  const answers = [
    () => "first?>é==\n",
    () => Promise.reject(new Error("down")),
    () => new Promise(() => {}),
    async () => "fresh",
    () => null,
  ];
  start({ token: () => answers.shift()() });
  await settled();
  assert.equal(token(), "first?>é==");
  assert.match(socket().protocols.join(""), /^[\w.-]+$/);
  await drop();
  for (const wait of [1000, 10000, 5000]) mock.timers.tick(wait);
  await settled();
  assert.deepEqual([sockets.length, token()], [2, "fresh"]);
  await drop();
  assert.deepEqual([sockets.length, token()], [3, undefined]);
});

test("a token that comes after close opens no socket", async () => {
  start({ token: async () => "late" }).close();
  await settled();
  assert.equal(sockets.length, 0);
});

test("a refused login is final, and is not called offline", async () => {
  const server = start({ token: "expired" });
  const waiting = server.ready();
  socket().onclose({ code: 4001, reason: "You are not logged in." });
  for (const promise of [waiting, server.ready(), server.request("ping")]) {
    await assert.rejects(promise, { code: "denied", message: "You are not logged in." });
  }
  mock.timers.tick(60_000);
  assert.deepEqual([sockets.length, statuses], [1, ["denied"]]);
});

test("a refused origin is final, and ready gives the server's reason", async () => {
  const waiting = start().ready();
  socket().onclose({ code: 1008, reason: "Pages of this origin may not connect." });
  await assert.rejects(waiting, { code: "origin", message: /may not connect/ });
  mock.timers.tick(60_000);
  assert.deepEqual([sockets.length, statuses], [1, ["origin"]]);
});

test("a token that no proxy would pass is refused without an attempt", async () => {
  const waiting = start({ token: "x".repeat(4097) }).ready();
  mock.timers.tick(0);
  await assert.rejects(waiting, { code: "denied", message: /4 KiB/ });
  assert.equal(sockets.length, 0);
});

test("ready outlasts a handshake that fails with an error alone, and news needs no page", async () => {
  const server = start();
  const waiting = server.ready();
  socket().onerror();
  for (const wait of [0, 250]) mock.timers.tick(wait);
  sockets[1].greet();
  await waiting;
  assert.deepEqual(await new Promise(server.news), []);
});
