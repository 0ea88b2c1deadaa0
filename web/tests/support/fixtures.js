import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { Daemon } from "./daemon.js";
import { startRelay } from "./relay.js";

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
  /** Further settings of the server, as THROWDOWN_ variables. */
  env: [{}, { option: true }],
  /** The milliseconds that the relay adds in each direction. */
  delay: [0, { option: true }],
  /** Whether sockets are meant to fail, which the browser reports in its console. */
  outages: [false, { option: true }],

  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        executablePath: process.env.THROWDOWN_BROWSER,
        args: [`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`, "--no-proxy-server"],
      }),
    { scope: "worker" },
  ],

  /** A server process of the test's own, which it may stop and start again. */
  daemon: async ({ tick, grace, env }, use) => {
    const data = await mkdtemp(join(tmpdir(), "throwdown-data-"));
    const daemon = new Daemon(["--data", data, "--tick", tick, "--grace", grace], env);
    await daemon.start();
    await use(daemon);
    await daemon.stop("SIGTERM");
    await rm(data, { recursive: true });
  },

  /** The daemon's URL. */
  server: ({ daemon }, use) => use(daemon.url),

  /** A way to the server that can be slowed or cut: visit its `url`. */
  relay: async ({ server, delay }, use) => {
    const relay = await startRelay(server, { delay });
    await use(relay);
    await relay.close();
  },

  /** Opens a page as a new player, in a browser context of their own. Any error in its console fails the test. */
  visit: async ({ browser, server, outages, relay: _closesAfterThePages }, use) => {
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
    expect(errors.filter((text) => !(outages && text.startsWith("WebSocket connection to")))).toEqual([]);
  },
});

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
