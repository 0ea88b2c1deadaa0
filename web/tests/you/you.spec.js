import { expectAccessible } from "../support/a11y.js";
import { playRound, startMatch } from "../support/duel.js";
import { button, expect, LAN_HOST, nameField, PHONE, rename, test } from "../support/fixtures.js";

const link = (page, name) => page.getByRole("link", { name, exact: true });

test("a finished match is on its players' pages, with the record and a replay", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, { ...PHONE, viewport: { width: 360, height: 640 } });
  await link(bo, "You").click();
  await expect(bo.getByText("You have finished no game yet.")).toBeVisible();
  await bo.goBack();
  await playRound(1, [ada, "Rock"], [bo, "Lizard"]);
  await link(ada, "You").click();
  await rename(bo, "<b>Bo</b>");
  await button(bo, "Leave match").click();
  await button(bo, "Leave and forfeit").click();

  await expect(ada.locator(".past .outcome")).toHaveText(["You won by forfeit 1–0"]);
  await expect(ada.locator(".rivals tbody :is(th, td)")).toHaveText(["<b>Bo</b>", "1", "0", "0"]);
  await expectAccessible(ada);
  await ada.locator(".past .row").click();
  await expect(ada).toHaveTitle(/^Replay: .*Ada/);
});

test("pages turn, and Back from elsewhere finds the same one", async ({ visit }) => {
  const result = (record) => ({ record, reason: "played", ended: "2026-01-02T03:04:05Z" });
  const pages = {
    first: { games: [{ game: "tetris", result: result("NEW") }], next: "20" },
    20: { games: [{ game: "tetris", result: result("OLD") }] },
  };
  const before = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((text) => {
        const { id, op, before = "first" } = JSON.parse(text);
        if (op === "history") socket.send(JSON.stringify({ type: "ok", re: id, history: pages[before] }));
        else server.send(text);
      });
    });
  const page = await visit("/you", { before });
  const row = page.locator(".past .row");
  await expect(row.locator(".outcome")).toHaveText("Finished");
  await button(page, "Older →").click();
  await expect(row).toHaveAttribute("href", /replay\/OLD$/);
  await page.goto("/watch");
  await page.goBack();
  await expect(row).toHaveAttribute("href", /replay\/OLD$/);
  await expect(button(page, "Older →")).toBeHidden();
  await button(page, "← Newer").click();
  await expect(row).toHaveAttribute("href", /replay\/NEW$/);
});

test("a one-time link carries a player to a phone, once it has asked", async ({ visit, server }) => {
  const requested = [];
  const before = (page) => page.on("request", (request) => requested.push(request.url().split("#")[0]));
  const site = server.replace("127.0.0.1", LAN_HOST);
  const ada = await visit(`${site}/you`, { name: "Ada", before });
  await button(ada, "Link another device").click();
  await expect(ada.locator(".qr svg")).toBeVisible();
  const url = await ada.getByLabel("Link for your other device").inputValue();

  const phone = await visit(url, { ...PHONE, name: "Bo", before });
  await expect(phone.getByRole("heading")).toHaveText("Play here as Ada?");
  await expect(phone).toHaveURL(`${site}/device`);
  await phone.reload();
  await expect(phone.getByText("This device now plays as Bo.")).toBeVisible();
  await expectAccessible(phone);
  await button(phone, "Switch player").click();
  await expect(phone).toHaveURL(`${site}/you`);
  await expect(nameField(phone)).toHaveValue("Ada");

  const late = await visit(url, { missing: true });
  await expect(late.getByText("This link has been used")).toBeVisible();
  expect(requested.join(" ")).not.toContain(url.slice(-26));
});
