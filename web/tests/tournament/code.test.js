import assert from "node:assert/strict";
import { test } from "node:test";
import { readCode } from "../../static/tournament/code.js";

test("a code is read as people type and paste it", () => {
  const forms = [
    "KX7MHC",
    " kx7 mhc\r\n",
    "kx7-mhc.",
    "ＫＸ７　ＭＨＣ",
    "https://play.example/games/t/KX7MHC?profile=2",
  ];
  for (const typed of forms) assert.equal(readCode(typed), "KX7MHC", typed);
});

test("what is no code cannot lead to another address", () => {
  assert.equal(readCode("../?#"), "");
  assert.equal(readCode("x".repeat(5000)).length, 24);
});
