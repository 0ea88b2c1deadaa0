import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Daemon } from "./daemon.js";
import { test } from "./fixtures.js";

/** Returns the path of the Go program in a folder of the repository. Each worker builds it once. */
export function programIn(folder) {
  const binary = join(
    dirname(process.env.THROWDOWN_TEST_BINARY),
    `${folder.replaceAll("/", "-")}-${process.pid}.exe`,
  );
  const cwd = new URL(`../../../${folder}`, import.meta.url);
  if (!existsSync(binary)) execFileSync("go", ["build", "-o", binary], { cwd });
  return binary;
}

/** Returns a `test` whose server is that program. */
export function testOn(folder) {
  return test.extend({
    daemon: [
      async ({ browserName }, use) => {
        const data = await mkdtemp(join(tmpdir(), `site-${browserName}-`));
        const daemon = new Daemon(["--data", data], {}, [programIn(folder)]);
        await daemon.start();
        await use(daemon);
        await daemon.stop("SIGTERM");
        await rm(data, { recursive: true });
      },
      { timeout: 180_000 },
    ],
  });
}
