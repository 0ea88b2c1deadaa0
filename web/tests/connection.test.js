import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { connect } from "../static/throwdown.js";
import { FakeSocket, settled } from "./support/socket.js";

const { all: sockets } = FakeSocket;
let statuses, server, page;
const socket = () => sockets.at(-1);

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
  mock.method(performance, "now", () => Date.now());
  [sockets.length, statuses, page] = [0, [], new EventTarget()];
  Object.assign(globalThis, {
    document: { hidden: false },
    WebSocket: FakeSocket,
    location: { search: "?profile=3" },
    addEventListener: page.addEventListener.bind(page),
  });
  server = connect({ url: "https://games.test", onStatus: (status) => statuses.push(status) });
  socket().greet();
});

afterEach(() => {
  server.close();
  mock.reset();
});

test("the socket carries the page's profile", () => {
  assert.equal(socket().url.href, "wss://games.test/ws?profile=3");
});

test("patches are merged into new views, and a gap in them brings a fresh watch", () => {
  const views = [];
  server.watch("r", (view) => views.push(view));
  socket().say({ type: "state", topic: "r", seq: 7, data: { a: { b: 1, c: 2 }, d: 3 } });
  socket().say({ type: "patch", topic: "r", seq: 8, data: { a: { b: null }, e: { f: 0 } } });
  socket().say({ type: "patch", topic: "r", seq: 10, data: { d: 4 } });
  assert.deepEqual(views, [
    { a: { b: 1, c: 2 }, d: 3 },
    { a: { c: 2 }, d: 3, e: { f: 0 } },
  ]);
  assert.deepEqual(socket().requests(), ["watch r", "watch r"]);
});

test("a topic is unwatched when its last watcher stops", () => {
  const [first, second] = [server.watch("r", () => {}), server.watch("r", () => {})];
  first.stop();
  assert.ok(!socket().requests().includes("unwatch r"));
  second.stop();
  assert.equal(socket().requests().at(-1), "unwatch r");
});

test("a room that is left before it has opened is unwatched", async () => {
  server.open("tetris", assert.fail).stop();
  socket().say({ type: "state", topic: "r", seq: 1, data: {} });
  socket().say({ type: "ok", re: 1, topic: "r" });
  await settled();
  assert.deepEqual(socket().requests(), ["open tetris", "unwatch r"]);
});

test("after a drop, topics are watched again and no move is replayed", async () => {
  const room = server.watch("r", () => {});
  const inFlight = room.request("act");
  socket().onclose({ code: 1012, reason: "" });
  await assert.rejects(inFlight, { code: "offline" });
  await assert.rejects(room.request("act"), { code: "offline" });
  mock.timers.tick(250);
  socket().greet();
  assert.deepEqual(socket().requests(), ["watch r"]);
  assert.deepEqual(statuses, ["online", "reconnecting", "online"]);
});

test("a silent link is pinged, and given up within ten seconds", () => {
  mock.timers.tick(3000);
  assert.deepEqual(socket().requests(), ["ping"]);
  mock.timers.tick(5000);
  assert.equal(statuses.at(-1), "reconnecting");
});

test("it redials for ever, never hammering and never waiting over five seconds", () => {
  const waits = [];
  for (let attempt = 1; attempt <= 100; attempt++) {
    socket().onclose({ code: 1006, reason: "" });
    let wait = 0;
    for (; sockets.length === attempt && wait <= 5000; wait += 25) mock.timers.tick(25);
    waits.push(wait);
  }
  const settledWaits = waits.slice(5);
  assert.ok(waits[0] <= 250);
  assert.ok(settledWaits.every((wait) => wait >= 2500 && wait <= 5000));
  assert.ok(new Set(settledWaits).size > 10, "the waits are jittered");
});

test("it redials at once when the network or the tab returns", () => {
  for (const event of ["online", "visibilitychange"]) {
    const before = sockets.length;
    socket().onclose({ code: 1006, reason: "" });
    page.dispatchEvent(new Event(event));
    assert.equal(sockets.length, before + 1);
  }
});

test("a dial that hangs is replaced when the network returns, but not when the tab is hidden", () => {
  socket().onclose({ code: 1006, reason: "" });
  mock.timers.tick(250);
  document.hidden = true;
  page.dispatchEvent(new Event("visibilitychange"));
  assert.equal(sockets.length, 2);
  page.dispatchEvent(new Event("online"));
  assert.equal(sockets.length, 3);
  assert.equal(sockets[1].onmessage, null);
});

test("an open socket is tested when the tab returns, and kept if it answers", () => {
  page.dispatchEvent(new Event("visibilitychange"));
  assert.deepEqual(socket().requests(), ["ping"]);
  socket().say({ type: "ok", re: 1 });
  mock.timers.tick(2000);
  assert.deepEqual(statuses, ["online"]);
});

test("a half-dead socket is given up two seconds after the tab returns, however often it does", () => {
  for (let i = 0; i < 2; i++) {
    page.dispatchEvent(new Event("visibilitychange"));
    mock.timers.tick(1000);
  }
  assert.deepEqual(statuses, ["online", "reconnecting"]);
});

for (const code of [1008, 4003]) {
  test(`a close with ${code} is final`, () => {
    socket().onclose({ code, reason: "" });
    mock.timers.tick(60_000);
    page.dispatchEvent(new Event("online"));
    assert.deepEqual([sockets.length, statuses.at(-1)], [1, "closed"]);
  });
}

const refuse = (code) => socket().say({ type: "error", re: socket().sent.at(-1).id, code, message: "" });

for (const [op, id] of [
  ["watch", "r"],
  ["open", "tetris"],
]) {
  test(`an unavailable ${op} is tried again, at one pace however often the link drops`, async () => {
    const errors = [];
    server[op](id, assert.fail, ({ code }) => errors.push(code));
    for (let drops = 0; drops < 3; drops++) {
      refuse("unavailable");
      await settled();
      socket().onclose({ code: 1013, reason: "" });
      mock.timers.tick(250);
      socket().greet();
    }
    refuse("unavailable");
    await settled();
    mock.timers.tick(2000);
    assert.deepEqual(socket().requests(), [`${op} ${id}`, `${op} ${id}`]);
    assert.deepEqual(errors, Array(4).fill("unavailable"));
  });
}

test("an answer may take long, as long as pings are answered", async () => {
  const answer = server.request("act");
  for (let seconds = 3; seconds <= 12; seconds += 3) {
    mock.timers.tick(3000);
    socket().say({ type: "ok", re: socket().sent.at(-1).id });
  }
  socket().say({ type: "ok", re: 1 });
  assert.equal((await answer).type, "ok");
  assert.deepEqual(statuses, ["online"]);
});

test("a state that nobody asked for replaces the view", () => {
  const views = [];
  server.watch("r", (view) => views.push(view));
  socket().say({ type: "state", topic: "r", seq: 1, data: { a: 1 } });
  socket().say({ type: "state", topic: "r", seq: 2, data: { b: 1 } });
  socket().say({ type: "patch", topic: "r", seq: 3, data: { c: 1 } });
  assert.deepEqual(views.at(-1), { b: 1, c: 1 });
});

for (const [stop, go] of [
  ["pagehide", "pageshow"],
  ["freeze", "resume"],
]) {
  test(`it hangs up on ${stop}, and stays away until ${go}`, () => {
    server.watch("r", () => {});
    const close = mock.method(socket(), "close");
    for (const event of [stop, "online"]) page.dispatchEvent(new Event(event));
    mock.timers.tick(60_000);
    assert.deepEqual([close.mock.callCount(), sockets.length], [1, 1]);
    page.dispatchEvent(new Event(go));
    mock.timers.tick(1);
    socket().greet();
    assert.deepEqual(sockets[1].requests(), ["watch r"]);
    assert.deepEqual(statuses, ["online", "reconnecting", "online"]);
  });
}

test("events reach a watcher once, with the view that they came with", async () => {
  const heard = [];
  server.watch("r", (view, events) => heard.push([view.n, events]));
  socket().say({ type: "state", topic: "r", seq: 1, data: { n: 1 } });
  socket().say({ type: "patch", topic: "r", seq: 2, data: { n: 2 }, events: ["bang"] });
  socket().say({ type: "patch", topic: "r", seq: 3, data: { n: 3 } });
  assert.deepEqual(heard, [
    [1, []],
    [2, ["bang"]],
    [3, []],
  ]);
});

test("a fast move has no id, is numbered on from the seat's ack, and is not sent while the link is down", () => {
  const room = server.watch("r", () => {});
  socket().say({ type: "state", topic: "r", seq: 1, data: { ack: 7 } });
  assert.deepEqual([room.send("left"), room.send("up", { far: true })], [8, 9]);
  assert.deepEqual(socket().sent.at(-1), { op: "act", topic: "r", move: "up", args: { far: true }, seq: 9 });
  socket().onclose({ code: 1006, reason: "" });
  assert.equal(room.send("left"), 0);
});

test("a host's room is attended while the player waits in it, even alone", () => {
  socket().say({
    type: "patch",
    topic: "me",
    seq: 2,
    data: { rooms: { r: { challenge: "c", ready: true } } },
  });
  socket().say({ type: "patch", topic: "me", seq: 3, data: { rooms: { r: { ready: null } } } });
  assert.deepEqual(socket().requests(), ["watch r"]);
});

test("a match is attended while it runs, and while the player's own offer of a rematch stands", () => {
  let seq = 1;
  function requestsAfter(rooms) {
    socket().sent = [];
    socket().say({ type: "patch", topic: "me", seq: ++seq, data: { rooms } });
    return socket().requests();
  }
  assert.deepEqual(requestsAfter({ solo: { game: "tetris" }, r: { players: { bo: {} } } }), ["watch r"]);
  assert.deepEqual(requestsAfter({ r: { over: true } }), ["unwatch r"]);
  assert.deepEqual(requestsAfter({ r: { rematch: { bo: true } } }), []);
  assert.deepEqual(requestsAfter({ r: { rematch: { bo: null, ada: true } } }), ["watch r"]);
  assert.deepEqual(requestsAfter({ r: { rematch: null } }), ["unwatch r"]);
});
