import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Builds the server and NATS, and finds a browser. The workers learn of them through the environment. */
export default function setup() {
  process.env.THROWDOWN_BROWSER = chooseBrowser();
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

function chooseBrowser() {
  const setting = process.env.THROWDOWN_BROWSER;
  if (setting) {
    const path = [setting, ...onPath(setting)].find(existsSync);
    if (!path) throw new Error(`THROWDOWN_BROWSER names ${setting}, which does not exist.`);
    return path;
  }
  if (!findBrowser()) installBrowser();
  const path = findBrowser();
  if (path) return path;
  throw new Error(
    "The browser tests need Chromium or Chrome, and none could be installed. Install one " +
      "(on Debian: sudo apt-get install chromium), or set THROWDOWN_BROWSER to its path.",
  );
}

function onPath(name) {
  return process.env.PATH.split(delimiter).map((folder) => join(folder, name));
}

function findBrowser() {
  return [...NAMES.flatMap(onPath), chromium.executablePath()].find(existsSync);
}

function installBrowser() {
  const asRootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const command = asRootOnDebian
    ? "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium"
    : "npx playwright install chromium";
  spawnSync(command, { shell: true, stdio: "inherit" });
}
