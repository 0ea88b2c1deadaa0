import { expectAccessible } from "../support/a11y.js";
import { prompt } from "../support/duel.js";
import { button, expect, LAN_HOST, PHONE, pressAfresh, test } from "../support/fixtures.js";
import { heading, invite, link, rewriting, SIZES } from "../support/lobby.js";

for (const [size, device] of SIZES) {
  test.describe(size, () => {
    test.use({ delay: 30 });

    test("an invite is copied and joined by keyboard, on plain HTTP off localhost", async ({
      visit,
      relay,
    }) => {
      const origin = relay.url.replace("127.0.0.1", LAN_HOST);
      const ada = await visit(origin, { name: "Ada", ...device });
      expect(await ada.evaluate(() => navigator.clipboard)).toBeUndefined();
      await button(ada, "Invite a friend").press("Enter");
      await expect(button(ada, "Copy link")).toBeFocused();
      await pressAfresh(button(ada, "Copy link"));
      await expect(ada.locator("#toast")).toHaveText("Link copied.");
      await expect(ada.getByAltText("QR code")).not.toHaveJSProperty("naturalWidth", 0);
      await expect(ada.getByText("only works on this machine")).toBeHidden();
      await expectAccessible(ada);

      const address = ada.url();
      await link(ada, "Go to the lobby").press("Enter");
      await ada.getByLabel("Find a player").press("ControlOrMeta+v");
      await expect(ada.getByLabel("Find a player")).toHaveValue(address);

      const bo = await visit(address, { name: "Bo", ...device });
      await bo.reload();
      await expect(bo.locator(".host")).toHaveText(
        /From Ada #\S{4} Rock Paper Scissors Lizard Spock, first to 3/,
      );
      await expect(button(bo, "Join")).toBeFocused();
      await expectAccessible(bo);
      await bo.keyboard.press("Enter");
      for (const page of [ada, bo]) await expect(prompt(page)).toHaveText("Round 1: pick your shape");

      await bo.goBack();
      await expect(heading(bo)).toHaveText("You are in this match");
      await pressAfresh(link(bo, "Go to the match"));
      await expect(bo).toHaveURL(ada.url());
      await expect(heading(await visit(address, device))).toHaveText("This invite has been used");
    });
  });

  test(`a dead invite says why and offers a way on (${size})`, async ({ visit }) => {
    const ada = await visit("/", device);
    const address = await invite(ada);
    const bo = await visit(address, device);
    await expect(button(bo, "Join")).toBeVisible();
    await button(ada, "Withdraw").click();
    await expect(heading(ada)).toHaveText("This invite was withdrawn");
    await button(bo, "Join").click();
    await expect(heading(bo)).toHaveText("This invite was withdrawn");

    await bo.goto(address.slice(0, -3));
    await expect(heading(bo)).toHaveText("There is no such invite");
    await expectAccessible(bo);
    await button(bo, "Make a new invite").click();
    await expect(heading(bo)).toHaveText("Invite a friend");
  });
}

test("an expired invite says so", async ({ visit }) => {
  const address = await invite(await visit("/"));
  const anHourLater = rewriting((text) => text.replace('"status":"open"', '"status":"expired"'));
  const bo = await visit(address, { before: anHourLater });
  await expect(heading(bo)).toHaveText("This invite has expired");
  await expect(button(bo, "Join")).toBeHidden();
  await expect(button(bo, "Make a new invite")).toBeFocused();
});

test("a link for this machine alone says how to change that, and works here", async ({ visit }) => {
  const ada = await visit("/", PHONE);
  await invite(ada);
  await expect(ada.getByText("only works on this machine")).toBeVisible();
  await expect(ada.locator(".local-only code")).toHaveText(["--addr :8080", "--public-url"]);
  await expect(ada.getByAltText("QR code")).toBeHidden();
  await expectAccessible(ada);
  await link(ada, "Go to the lobby").click();
  await ada.locator(".invites a").click();
  const opened = ada.context().waitForEvent("page");
  await link(ada, "Join as a second player in this browser").click();
  await button(await opened, "Join").click();
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
});

test.describe(() => {
  test.use({ env: { THROWDOWN_PUBLIC_URL: `http://${LAN_HOST}:8080` } });

  test("links use the public URL", async ({ visit }) => {
    const ada = await visit("/");
    expect(await invite(ada)).toBe(`http://${LAN_HOST}:8080${new URL(ada.url()).pathname}`);
    await expect(ada.getByAltText("QR code")).toBeVisible();
  });
});
