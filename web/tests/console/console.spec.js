import { once } from "node:events";
import { createServer } from "node:http";
import { expectAccessible } from "../support/a11y.js";
import { test as base, button, expect, LAN_HOST, nameField, PHONE } from "../support/fixtures.js";
import { freePort } from "../support/launch.js";
import { start } from "../support/tetris.js";

const test = base.extend({
  token: ["", { option: true }],
  port: async ({ token: _ }, use) => use(await freePort()),
  env: ({ port, token }, use) =>
    use({ THROWDOWN_ADMIN_ADDR: `127.0.0.1:${port}`, THROWDOWN_ADMIN_TOKEN: token }),
});

test.describe("on a phone, with a token", () => {
  test.use({
    token: "s3cret",
    httpCredentials: { username: "", password: "s3cret" },
    outages: true,
    ...PHONE,
  });

  test("an operator does everything, and sees the server go", async ({ page, port, visit, daemon }) => {
    const rude = await visit("/play/tetris", { name: "<i>Rude</i>" });
    await start(rude);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`http://${LAN_HOST}:${port}/`);
    await expect(page.locator("#health")).toContainText("All is well");
    await expect(page.locator("#chart-players strong")).toHaveText("1");
    await expect(page.locator("#rooms li")).toContainText("<i>Rude</i>");
    await expectAccessible(page);

    await button(page, "Manage <i>Rude</i>").click();
    await page.getByLabel("New name").fill("A name that is far too long to keep");
    await button(page, "Rename").click();
    await expect(page.getByRole("alert")).toContainText("at most 24 characters");
    await expectAccessible(page);
    await page.getByLabel("New name").fill("Polite");
    await page.keyboard.press("Enter");
    await expect(nameField(rude)).toHaveValue("Polite");

    await button(page, "Show a notice").click();
    await page.keyboard.type("Pizza is here\n");
    await expect(rude.locator("#notice")).toContainText("Pizza is here");
    await button(page, "Take it down").click();
    await expect(rude.locator("#notice")).toBeHidden();

    await button(page, "End Polite").click();
    await button(page, "End the game").click();
    await expect(page.locator("#rooms")).toContainText("No game is being played.");

    await button(page, "Manage Polite").click();
    await button(page, "Ban").click();
    await expect(rude.getByRole("heading", { name: "Banned" })).toBeVisible();
    await expect(page.locator("#players")).toContainText("Nobody is online.");
    await page.getByLabel("Banned").check();
    await button(page, "Manage Polite").click();
    await button(page, "Unban").click();
    await expect(page.locator("#players")).toContainText("Nobody is banned.");

    await page.getByLabel("Banned").uncheck();
    await page.getByLabel("Search").fill(" POL");
    await expect(page.locator("#players li")).toContainText("offline");
    await button(page, "Manage Polite").click();
    await button(page, "Delete…").click();
    await button(page, "Delete").dispatchEvent("click", { detail: 2 });
    await expect(page.locator("#confirm[open]:not([aria-busy])")).toBeVisible();
    await button(page, "Delete").click();
    await expect(page.locator("#players")).toContainText("Nothing matches.");

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Take a backup").click(),
    ]);
    expect([download.suggestedFilename(), await download.failure()]).toEqual(["throwdown.db", null]);

    await daemon.stop("SIGKILL");
    await expect(page.locator("#health")).toContainText("The server does not answer.");
    await daemon.start();
    await expect(page.locator("#health")).toContainText("All is well");
    expect(errors).toEqual([]);
  });
});

test("another site can neither act, nor frame the console, nor reach it by a name of its own", async ({
  page,
  port,
  daemon: _,
}) => {
  const admin = `http://127.0.0.1:${port}`;
  const other = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end(`<iframe src="${admin}/"></iframe>`),
  ).listen(0, "127.0.0.1");
  await once(other, "listening");
  await page.goto(`http://localhost:${other.address().port}/`);
  other.close();
  await expect(page.frameLocator("iframe").getByText("Take a backup")).toHaveCount(0);
  const post = (url) =>
    fetch(url, { method: "POST", mode: "no-cors", body: '{"text":"Hi"}' }).catch(() => {});
  const notice = async () => (await (await fetch(`${admin}/api/notice`)).json()).text;
  await page.evaluate(post, `${admin}/api/notice`);
  expect(await notice()).toBe("");

  expect((await page.goto(`http://${LAN_HOST}:${port}/`)).status()).toBe(403);
  const asTool = { headers: { "User-Agent": "curl/8", "Accept-Language": "" }, referrer: "" };
  expect(await page.evaluate(async (options) => (await fetch("/backup", options)).status, asTool)).toBe(403);

  await page.goto(admin);
  await page.evaluate(post, `${admin}/api/notice`);
  expect(await notice()).toBe("Hi");
});
