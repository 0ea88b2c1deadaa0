import { expectAccessible } from "../support/a11y.js";
import { Daemon } from "../support/daemon.js";
import { button, DESKTOP, expect, PHONE, test } from "../support/fixtures.js";
import { freePort } from "../support/launch.js";
import { programIn } from "../support/site.js";

const LONG = { timeout: 30_000 };
const members = (page) => page.locator("li span");

async function logIn(page, name, password) {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await button(page, "Log in or join").click();
}

test("the example site records a winner once, though it dies before and after it does", async ({
  browser,
}, info) => {
  test.setTimeout(180_000);
  const front = `localhost:${await freePort()}`;
  const site = new Daemon(["--front", front, "--data", info.outputPath("data")], {}, [
    programIn("docs/site"),
  ]);
  const contexts = [await browser.newContext(DESKTOP), await browser.newContext(PHONE)];
  const errors = [];
  await site.start("--crash", "before");
  try {
    const [ada, bo] = await Promise.all(contexts.map((context) => context.newPage()));
    for (const page of [ada, bo])
      await page.on("pageerror", (error) => errors.push(error)).goto(`http://${front}`);
    await logIn(ada, " Ada", "one");
    await expect(members(bo)).toHaveText(["ada: 0 wins"]);
    await logIn(bo, "ada", "two");
    await expect(bo.getByRole("alert")).toHaveText("that is not the password of ada");
    await bo.screenshot({ path: info.outputPath("login.png") });
    await logIn(bo, "bo", "two");

    await button(ada, "Play bo").click();
    await expect(bo.locator("#score")).toHaveText("ada 0 : 0 bo");
    await button(bo, "Play ada").click();
    for (const round of [1, 2]) {
      for (const page of [ada, bo]) await expect(page.getByRole("status")).toContainText(`Round ${round}:`);
      if (round === 2) await expectAccessible(bo);
      await bo.screenshot({ path: info.outputPath(`round-${round}.png`) });
      await button(ada, "Rock").click();
      await button(bo, "Paper").click();
    }

    expect(await site.ended()).toEqual({ signal: "SIGKILL", log: expect.not.stringContaining("bo wins") });
    await site.start("--crash", "after");
    expect(await site.ended()).toEqual({ signal: "SIGKILL", log: expect.stringContaining("bo wins") });
    await site.start();
    await expect.poll(() => site.log, LONG).toContain("already recorded");

    for (const page of [ada, bo]) {
      await expect(page.getByRole("alert")).toBeEmpty(LONG);
      await expect(page.getByRole("status")).toHaveText("bo wins today's match.");
    }
    await ada.reload();
    await expect(members(ada)).toHaveText(["bo: 1 win", "ada: 0 wins"]);
    await button(ada, "Play bo").click();
    await expect(ada.locator("#score")).toHaveText("ada 0 : 2 bo");
    await ada.screenshot({ path: info.outputPath("result.png") });
    for (const context of contexts) expect(await context.cookies()).toEqual([]);
    expect(errors).toEqual([]);
  } finally {
    for (const context of contexts) await context.close();
    await site.stop("SIGTERM");
  }
});
