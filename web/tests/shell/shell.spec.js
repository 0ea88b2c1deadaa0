import { expectAccessible } from "../support/a11y.js";
import { button, expect, nameField, PHONE, resize, test } from "../support/fixtures.js";
import { heading, link, SIZES } from "../support/lobby.js";
import { expectReconnecting } from "../support/outage.js";

for (const [size, device] of SIZES) {
  test(`back, forward and reload keep to each screen's URL (${size})`, async ({ visit }) => {
    const ada = await visit("/?profile=2", device);
    const steps = [];
    async function arrive(url, part) {
      await expect(ada).toHaveURL(url);
      await expect(ada.locator(part)).toBeVisible();
    }
    async function step(target, ...screen) {
      await target.click();
      await arrive(...screen);
      steps.push(screen);
    }
    await step(button(ada, "Invite a friend"), /\/join\/.+\?profile=2$/, ".join input");
    await step(link(ada, "Go to the lobby"), "/?profile=2", ".games");
    await step(ada.locator('.game[data-to="play/tetris"]'), "/play/tetris?profile=2", ".tetris");
    await step(link(ada, "Lobby"), "/?profile=2", ".games");
    await step(link(ada, "See the wall of live games"), "/watch?profile=2", "main h1:not(.dead-end *)");
    for (const screen of steps.slice(0, -1).reverse()) {
      await ada.goBack();
      await arrive(...screen);
    }
    await ada.reload();
    await expect(heading(ada)).toHaveText("Invite a friend");
    for (const screen of steps.slice(1)) {
      await ada.goForward();
      await arrive(...screen);
    }
  });

  test(`the theme follows the system until switched, and is set before the page has a body (${size})`, async ({
    visit,
  }) => {
    const ada = await visit("/", { colorScheme: "dark", ...device });
    const toggle = button(ada, "Dark theme");
    const picture = () => ada.locator(".games .art canvas").evaluate((canvas) => canvas.toDataURL());
    await expect(toggle).toHaveAttribute("aria-pressed", "true");
    const other = await ada.context().newPage();
    await other.goto("/");
    const darkPicture = await picture();
    await toggle.press("Enter");
    for (const page of [ada, other]) await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
    await expect.poll(picture).not.toBe(darkPicture);

    await ada.addInitScript(() => {
      new MutationObserver(() => {
        if (document.body) window.firstTheme ??= `${document.documentElement.dataset.theme}`;
      }).observe(document, { childList: true, subtree: true });
    });
    await ada.reload();
    expect(await ada.evaluate(() => window.firstTheme)).toBe("light");
    await expect(toggle).toHaveAttribute("aria-pressed", "false");
  });
}

test("an idle lobby draws nothing", async ({ visit }) => {
  const ada = await visit("/");
  await button(ada, "Quick match").click();
  await expect(ada.locator("#queue")).toBeVisible();
  const activity = await ada.evaluate(async () => {
    const nextFrame = requestAnimationFrame.bind(window);
    await Promise.all(document.getAnimations().map(({ finished }) => finished));
    let asked = 0;
    window.requestAnimationFrame = () => ++asked;
    for (let frame = 0; frame < 30; frame++) await new Promise(nextFrame);
    return asked + document.getAnimations().length;
  });
  expect(activity).toBe(0);
});

test("a link that leads nowhere shows a way home", async ({ visit }) => {
  const ada = await visit("/", { missing: true, ...PHONE });
  for (const path of ["/join", "/play", "/match/", "/replay", "/play/rpsls/more", "/no/such/page"]) {
    expect((await ada.goto(path)).status(), path).toBe(404);
    await expect(ada.locator(".reason"), path).toHaveText("This link leads nowhere.");
  }
  await link(ada, "Back to the lobby").tap();
  await expect(button(ada, "Quick match")).toBeVisible();
});

/** Lists what matches the selector and overlaps the cover. */
function coveredBy(cover, selector) {
  return cover.evaluate((element, selector) => {
    const a = element.getBoundingClientRect();
    const overlaps = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const covered = [...document.querySelectorAll(selector)].filter((each) =>
      overlaps(each.getBoundingClientRect()),
    );
    return covered.map(({ outerHTML }) => outerHTML);
  }, selector);
}

for (const [game, control] of [
  ["rpsls", "Rock"],
  ["tetris", "Left"],
]) {
  test(`cards move nothing in ${game}, and cover none of it`, async ({ visit }) => {
    const ada = await visit(`/play/${game}`, { name: "Ada", ...PHONE });
    const bo = await visit("/", { name: "W".repeat(24) });
    async function measure(check) {
      const places = [];
      for (const size of ["320x568", "568x320", "915x412", "768x1024", "1024x768", "1366x768"]) {
        const [width, height] = size.split("x").map(Number);
        await resize(ada, { width, height });
        places.push(await button(ada, control).boundingBox());
        await check?.(size);
      }
      return places;
    }
    const before = await measure();
    await button(bo, "Challenge Ada").click();
    await button(await visit("/", { name: "שרה" }), "Challenge Ada").click();
    await expect(ada.locator("#challenges li")).toHaveCount(2);
    const after = await measure(async (size) => {
      const parts = "main :is(button, canvas, input, .scoreboard), .brand img";
      expect.soft(await coveredBy(ada.locator(".inbox"), parts), size).toEqual([]);
      await expect(button(ada, "Decline").first()).toBeInViewport({ ratio: 1 });
    });
    expect(after).toEqual(before);
    await resize(ada, PHONE.viewport);
    await expectAccessible(ada);
    await button(ada, "Decline").last().tap();
    await expect(ada.locator("#challenges li")).toHaveCount(1);
  });
}

test("a card moves nothing in a phone's lobby, which scrolls clear of it", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada", ...PHONE });
  const before = await ada.locator(".games").boundingBox();
  await button(await visit("/"), "Challenge Ada").click();
  await expect(button(ada, "Accept")).toBeInViewport({ ratio: 1 });
  expect(await ada.locator(".games").boundingBox()).toEqual(before);
  await ada.evaluate(() => scrollTo(0, document.body.scrollHeight));
  expect(await coveredBy(ada.locator(".inbox"), "main :is(a, button)")).toEqual([]);
});

test("on a small phone a name can be read, and its refusal covers nothing and can be dismissed", async ({
  visit,
}) => {
  const ada = await visit("/play/tetris", { name: "Dapper Finch", ...PHONE });
  const hiddenWidth = () => nameField(ada).evaluate((field) => field.scrollWidth - field.clientWidth);
  await expect(ada.locator(".start")).toBeVisible();
  expect.soft(await hiddenWidth()).toBe(0);
  await nameField(ada).fill("Dapper Finch Junior");
  expect.soft(await hiddenWidth()).toBe(0);
  await nameField(ada).fill("x".repeat(25));
  await button(ada, "Save").tap();
  await expect(ada.locator("#name-problem")).toContainText("24");
  expect(await coveredBy(ada.locator("#name-notice"), "main *, .masthead *")).toEqual([]);
  await expectAccessible(ada);
  await button(ada, "Keep my old name").tap();
  await expect(ada.locator("#name-notice")).toBeHidden();
  await expect(nameField(ada)).toHaveValue("Dapper Finch");
});

test.describe("in an outage", () => {
  test.use({ outages: true });

  test("a name waits, and is saved once the page has reconnected", async ({ visit, daemon }) => {
    const ada = await visit("/");
    await daemon.stop("SIGTERM");
    await expectReconnecting(ada);
    await nameField(ada).fill("Ada");
    await nameField(ada).press("Enter");
    await expect(ada.locator("#name-problem")).toContainText("once the connection is back");
    await daemon.start();
    await expect(ada.locator(".you bdi")).toHaveText("Ada");
    await expect(ada.locator("#name-notice")).toBeHidden();
  });
});
