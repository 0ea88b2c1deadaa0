import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as module from "../../static/throwdown.js";

// tsc checks the type of each export, but takes throwdown.d.ts at its word for which there are.
test("throwdown.d.ts declares just what the module exports", () => {
  const declarations = readFileSync(new URL("../../static/throwdown.d.ts", import.meta.url), "utf8");
  const declared = declarations.match(/(?<=^export (function|class|const) )\w+/gm);
  assert.deepEqual(declared.sort(), Object.keys(module).sort());
});

// webpack 5.98 takes new URL("..", import.meta.url) for a file to bundle, and stops when it finds none.
test("the module names no file by an address that a bundler would follow", () => {
  const source = readFileSync(new URL("../../static/throwdown.js", import.meta.url), "utf8");
  assert.doesNotMatch(source, /new URL\([^)]*import\.meta\.url/);
});
