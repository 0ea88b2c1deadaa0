import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

export { expect };

/** A name for this machine that browsers do not treat as localhost. */
export const LAN_HOST = "party.test";
export const DESKTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = {
  viewport: { width: 320, height: 568 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

export const test = base.extend({
  tick: ["1s", { option: true }],
  grace: ["40s", { option: true }],

  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        executablePath: process.env.THROWDOWN_BROWSER,
        args: [`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`, "--no-proxy-server"],
      }),
    { scope: "worker" },
  ],

  /** The URL of a server of the test's own. */
  server: async ({ tick, grace }, use) => {
    const data = await mkdtemp(join(tmpdir(), "throwdown-data-"));
    const flags = ["--addr", "127.0.0.1:0", "--data", data, "--tick", tick, "--grace", grace];
    const child = spawn(process.env.THROWDOWN_TEST_BINARY, ["serve", ...flags]);
    const exited = once(child, "exit");
    let log = "";
    child.stderr.on("data", (chunk) => (log += chunk));
    const url = await printedURL(child.stdout);
    if (!url) throw new Error(`The server did not start: ${log}`);
    await use(url);
    child.kill();
    await exited;
    await rm(data, { recursive: true });
  },

  /** Opens a page as a new player, in a browser context of their own. Any error in its console fails the test. */
  visit: async ({ browser, server }, use) => {
    const contexts = [];
    const errors = [];
    await use(async (path, { name, before, ...device } = {}) => {
      const context = await browser.newContext({ baseURL: server, ...DESKTOP, ...device });
      contexts.push(context);
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack));
      const page = await context.newPage();
      await before?.(page);
      await page.goto(path);
      await expect(nameField(page)).not.toHaveValue("");
      if (name) await rename(page, name);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(errors).toEqual([]);
  },
});

async function printedURL(stdout) {
  for await (const line of createInterface(stdout)) {
    const url = line.match(/http:\/\/[\d.:]+/);
    if (url) return url[0];
  }
}

export const nameField = (page) => page.getByLabel("Your name");
export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function rename(page, name) {
  await nameField(page).fill(name);
  await nameField(page).press("Enter");
  await expect(page.locator("#announcer")).toHaveText(`You are now ${name}.`);
}

export async function expectNoSidewaysScroll(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize().width);
}
