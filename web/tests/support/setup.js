import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { extendPath, findProgram } from "./programs.js";

/** Builds the server and NATS, and finds a browser. The workers learn of them through the environment. */
export default function setup() {
  extendPath();
  chooseBrowsers();
  const cwd = fileURLToPath(new URL("../../..", import.meta.url));
  const folder = mkdtempSync(join(tmpdir(), "throwdown-build-"));
  process.env.THROWDOWN_TEST_BINARY = join(folder, "throwdown.exe"); // Windows needs the suffix; others ignore it
  execFileSync("go", ["build", "-o", process.env.THROWDOWN_TEST_BINARY, "./cmd/throwdown"], {
    cwd,
    stdio: "inherit",
  });
  process.env.THROWDOWN_TEST_NATS = `${execFileSync("go", ["tool", "-n", "nats-server"], { cwd })}`.trim();
  return () => rmSync(folder, { recursive: true });
}

/** The headless shell does most journeys, with half of the work. Without Chromium, only the tests that launch it fail. */
function chooseBrowsers() {
  const setting = process.env.THROWDOWN_BROWSER;
  const path = findProgram(setting || "chromium");
  if (setting && !path) throw new Error(`THROWDOWN_BROWSER names ${setting}, which does not exist.`);
  const whole = path ?? "chromium";
  process.env.THROWDOWN_TEST_WHOLE_BROWSER = whole;
  process.env.THROWDOWN_TEST_BROWSER = setting ? whole : (findProgram("chromium-headless-shell") ?? whole);
}
