import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { button, expect, test } from "../support/fixtures.js";
import { freePort } from "../support/launch.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the packed module is installed, type-checked, built and played with", async ({ daemon, page }) => {
  test.slow();
  const cwd = await mkdtemp(join(tmpdir(), "throwdown-app-"));
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd }).then(
      ({ stdout }) => stdout.trim(),
      ({ message, stdout }) => Promise.reject(new Error(message + stdout)),
    );
  const port = await freePort();
  const origin = `http://localhost:${port}`;
  await daemon.stop("SIGTERM");
  await daemon.start("--allow-origin", origin);
  let preview;
  try {
    await cp(here("app"), cwd, { recursive: true });
    const archive = await run("npm", "pack", "--silent", here("../../static"));
    await run("npm", "install", "--prefer-offline", `./${archive}`);

    const served = await page.request.get(`${daemon.url}/static/throwdown.d.ts`);
    const installed = join(cwd, "node_modules/@throwdown-games/client/throwdown.d.ts");
    expect(await served.text()).toBe(await readFile(installed, "utf8"));
    expect(served.headers()["content-type"]).toContain("text/plain");

    await run("node_modules/.bin/tsc");
    await run("node_modules/.bin/vite", "build");
    preview = await (await import(`${cwd}/node_modules/vite/dist/node/index.js`)).preview({
      root: cwd,
      preview: { host: "127.0.0.1", port: Number(port) },
    });
    await page.goto(`${origin}/?server=${daemon.url}`);
    await expect(page.getByRole("status")).toHaveText("Round 1, after nothing");
    await button(page, "Rock").click();
    await expect(page.getByRole("status")).toHaveText("Round 2, after rock");
    await button(page, "Rock").click();
    await expect(page.getByRole("status")).toHaveText("stale_round");

    await page.goto(`http://127.0.0.1:${port}/?server=${daemon.url}`);
    await expect(page.getByRole("status")).toHaveText("origin");

    expect(await run("node", "--experimental-websocket", "play.js", daemon.url)).toBe("Round 2, after paper");
  } finally {
    await preview?.close();
    await rm(cwd, { recursive: true });
  }
});
