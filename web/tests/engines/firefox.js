import puppeteer from "puppeteer-core";
import { findProgram } from "../support/programs.js";

/** No updates, telemetry or probes of the network. With no look-ups of names, nothing else gets out either. */
const OFFLINE = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
};

/** Starts the system's Firefox, headless. Playwright drives only its own build. */
export async function startFirefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox") ?? "firefox",
    extraPrefsFirefox: OFFLINE,
  });
  return { open: (viewport) => open(browser, viewport), stop: () => browser.close() };
}

async function open(browser, viewport) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage({ type: "window" });
  await page.setViewport(viewport);
  return {
    goto: (url) => page.goto(url),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (x, y) => page.mouse.click(x, y),
    press: (key) => page.keyboard.press(key),
    screenshot: () => page.screenshot(),
    close: () => context.close(),
  };
}
