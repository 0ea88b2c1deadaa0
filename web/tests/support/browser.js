import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { arrive, test as base, DESKTOP, expect } from "./fixtures.js";

export const test = base.extend({
  /** Starts a browser as people have it, with a back-forward cache and a profile that outlasts it. */
  launch: async ({ playwright, launchOptions, server }, use) => {
    const profile = await mkdtemp(join(tmpdir(), "throwdown-profile-"));
    const errors = [];
    let context;
    await use(async (path, preferences, args = []) => {
      if (preferences) {
        await mkdir(join(profile, "Default"));
        await writeFile(join(profile, "Default", "Preferences"), JSON.stringify(preferences));
      }
      context = await playwright.chromium.launchPersistentContext(profile, {
        ...launchOptions,
        ...DESKTOP,
        args: [...launchOptions.args, ...args],
        executablePath: process.env.THROWDOWN_TEST_WHOLE_BROWSER,
        baseURL: server,
        ignoreDefaultArgs: ["--disable-back-forward-cache"],
      });
      context.on("weberror", (error) => errors.push(error.error().stack));
      const [page] = context.pages();
      if (path) await arrive(page, path);
      return page;
    });
    await context?.close();
    await rm(profile, { recursive: true, maxRetries: 3 });
    expect(errors).toEqual([]);
  },
});
