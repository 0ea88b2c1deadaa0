import assert from "node:assert/strict";
import { test } from "node:test";
import { newsOf } from "../../../static/games/battle/words.js";

const seats = { a: { name: "Ada" }, b: { name: "Bo" }, c: { name: "Cy" } };
const battle = (boards) => ({ seats, state: { boards } });

test("after a jump in a replay, players are named in the order in which they went out", () => {
  const start = battle({ a: {}, b: {}, c: {} });
  const end = battle({ a: { place: 1 }, b: { out: true, place: 2 }, c: { out: true, place: 3 } });
  const places = newsOf(start, end, []).map(({ text }) => text.match(/\d\w\w/)[0]);
  assert.deepEqual(places, ["3rd", "2nd"]);
});
