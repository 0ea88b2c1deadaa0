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
        executablePath: process.env.THROWDOWN_TEST_BROWSER,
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

  /**
   * Opens a page as a new player, in a browser context of their own.
   * Any error in its console fails the test, but for a 404 when the page or its files are said to be `missing`.
   */
  visit: async ({ browser, server, outages, relay: _closesAfterThePages }, use) => {
    const contexts = [];
    const errors = [];
    await use(async (path, { name, before, missing, ...device } = {}) => {
      const context = await browser.newContext({ baseURL: server, ...DESKTOP, ...device });
      contexts.push(context);
      context.on("console", (message) => {
        const foreseen = missing && /status of 404|^Refused to apply style/.test(message.text());
        if (message.type() === "error" && !foreseen) errors.push(message.text());
      });
      context.on("weberror", (error) => errors.push(error.error().stack));
      const page = await context.newPage();
      await before?.(page);
      await arrive(page, path);
      if (name) await rename(page, name);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(errors.filter((text) => !(outages && text.startsWith("WebSocket connection to")))).toEqual([]);
  },
});

export const nameField = (page) => page.getByLabel("Your name");
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Opens a path, and waits for both the player and the screen, which load apart. */
export async function arrive(page, path) {
  await page.goto(path);
  await expect(nameField(page)).not.toHaveValue("");
  await page.locator("main > *").first().waitFor({ state: "attached" });
}

/** Resizes the window, and waits for the frame that tells the page's scripts, and the one in which they repaint. */
export async function resize(page, size) {
  await page.setViewportSize(size);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** Notes each text that an element has from now on, however briefly. Returns what reads them, a line each. */
export async function recordTexts(element) {
  const texts = await element.evaluateHandle((element) => {
    const texts = [];
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => texts.push(element.textContent)).observe(element, changes);
    return texts;
  });
  return () => texts.evaluate((texts) => texts.join("\n"));
}

export async function rename(page, name) {
  await nameField(page).fill(name);
  await nameField(page).press("Enter");
  await expect(page.locator("#announcer")).toHaveText(`You are now ${name}.`);
}

/** Presses a control by keyboard after a key of no effect, so that it is not the second half of a double press. */
export async function pressAfresh(control) {
  await control.press("Escape");
  await control.press("Enter");
}

/**
 * Gives a page a clock for its input that moves only when told, so that presses are as quick as
 * the test says, however slow the machine is. Returns what moves it.
 */
export async function stopInputClock(page) {
  await page.evaluate(() => {
    window.inputTime = performance.now();
    performance.now = () => window.inputTime;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.inputTime });
  });
  return (ms) => page.evaluate((ms) => (window.inputTime += ms), ms);
}

export async function expectNoSidewaysScroll(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize().width);
}
