import { expect } from "@playwright/test";
import { freePort, launch } from "../support/launch.js";

/** WebDriver's codes for the keys that have no character. */
const KEYS = {
  Enter: "\uE007",
  Escape: "\uE00C",
  End: "\uE010",
  Home: "\uE011",
  ArrowLeft: "\uE012",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
};

/** Starts a display for WebKitGTK, which has no headless mode. Its browser makes no requests of its own. */
export async function startWebKit() {
  const display = await launch("Xvfb", ["-displayfd", "2", "-screen", "0", "1600x1200x24", "-noreset"]);
  const [, number] = await display.logged(/^(\d+)\n/m);
  const env = {
    DISPLAY: `:${number}`,
    GDK_BACKEND: "x11",
    NO_AT_BRIDGE: "1",
  };
  return { open: (viewport) => open(env, viewport), stop: display.stop };
}

/** A driver holds one session, so each player has a driver of their own. */
async function open(env, viewport) {
  const port = await freePort();
  const driver = await launch("WebKitWebDriver", [`--port=${port}`], env);
  const root = `http://127.0.0.1:${port}`;
  try {
    await expect(() => command("GET", `${root}/status`)).toPass({ timeout: 10_000 });
    const capabilities = { alwaysMatch: { proxy: { proxyType: "direct" } } };
    const { sessionId } = await command("POST", `${root}/session`, { capabilities });
    return await control(`${root}/session/${sessionId}`, viewport, driver);
  } catch (error) {
    await driver.stop();
    throw error;
  }
}

async function control(session, { width, height }, driver) {
  const post = (path, body) => command("POST", `${session}/${path}`, body);
  const perform = (type, ...actions) => post("actions", { actions: [{ id: type, type, actions }] });
  const evaluate = (script, argument = null) =>
    post("execute/sync", { script: `return (${script})(...arguments)`, args: [argument] });
  const toolbar = await evaluate(() => outerHeight - innerHeight);
  await post("window/rect", { width, height: height + toolbar });
  return {
    goto: (url) => post("url", { url }),
    evaluate,
    click: (x, y) =>
      perform(
        "pointer",
        { type: "pointerMove", x, y },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ),
    press: (key) =>
      perform("key", ...["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key }))),
    screenshot: async () => Buffer.from(await command("GET", `${session}/screenshot`), "base64"),
    close: () => command("DELETE", session).finally(driver.stop),
  };
}

/** Sends a command of https://www.w3.org/TR/webdriver2/, and returns its value. */
async function command(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${method} ${url}: ${value.error}: ${value.message}`);
  return value;
}
