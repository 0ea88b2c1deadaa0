import { writeFile } from "node:fs/promises";
import { test as base, DESKTOP, expect } from "../support/fixtures.js";
import { startFirefox } from "./firefox.js";
import { startWebKit } from "./webkit.js";

const ENGINES = { firefox: startFirefox, webkit: startWebKit };

export const test = base.extend({
  engine: ["firefox", { option: true, scope: "worker" }],

  windows: [
    async ({ engine }, use) => {
      const { open, stop } = await ENGINES[engine]();
      await use(open);
      await stop();
    },
    { scope: "worker", timeout: 60_000 },
  ],

  /** Opens a path or a link in the project's engine, as a new player, and returns their Tab. */
  open: async ({ windows, server }, use) => {
    const drivers = [];
    await use(async (path, { viewport } = DESKTOP) => {
      const driver = await windows(viewport);
      drivers.push(driver);
      const tab = new Tab(driver, server);
      await tab.goto(path);
      return tab;
    });
    await Promise.all(drivers.map((driver) => driver.close()));
  },
});

/** A page in either engine. It finds things by their words, and acts with the real pointer and keyboard. */
class Tab {
  #driver;
  #server;

  constructor(driver, server) {
    this.#driver = driver;
    this.#server = server;
  }

  async goto(path) {
    await this.#driver.goto(new URL(path, this.#server).href);
    await expect.poll(() => this.value("Your name")).toBeTruthy();
  }

  evaluate(script, argument) {
    return this.#driver.evaluate(script, argument);
  }

  press(key) {
    return this.#driver.press(key);
  }

  /** Clicks the control whose name starts with these words, once nothing covers or disables it. */
  async click(name) {
    let control;
    await expect(async () => {
      control = await this.evaluate(findControl, name);
      expect(control, `"${name}" can be clicked`).toMatchObject({ ready: true });
    }).toPass({ timeout: 10_000 });
    await this.#driver.click(control.x, control.y);
  }

  /** Returns what is in the field that has this name. */
  async value(name) {
    return (await this.evaluate(findControl, name))?.value;
  }

  /** Returns the page's visible text, and what its canvases say that they show. */
  text() {
    return this.evaluate(() => {
      const pictures = [...document.querySelectorAll("canvas")].map((canvas) => canvas.ariaLabel);
      // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
      return [document.body.innerText, ...pictures].join(" ").replace(/\s+/g, " ");
    });
  }

  expectText(words) {
    return expect.poll(() => this.text()).toMatch(words);
  }

  /** Saves a PNG among the test's results. */
  async screenshot(name) {
    await writeFile(test.info().outputPath(`${name}.png`), await this.#driver.screenshot());
  }
}

/** Runs in the page. Scrolls to the control, and describes it. */
function findControl(name) {
  const nameOf = (control) => control.ariaLabel ?? (control.labels?.[0] ?? control).textContent;
  const control = [...document.querySelectorAll("a, button, input, select, summary")].find(
    (control) => control.checkVisibility() && nameOf(control).trim().startsWith(name),
  );
  if (!control) return null;
  control.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { left, top, width, height } = control.getBoundingClientRect();
  const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
  const enabled = !control.matches(":disabled, [aria-disabled=true]");
  return { x, y, value: control.value, ready: enabled && control.contains(document.elementFromPoint(x, y)) };
}
