import { addBots, makeRoom } from "../support/battle.js";
import { playRound, startMatch } from "../support/duel.js";
import { button, expect, nameField, resize, test } from "../support/fixtures.js";
import { ask } from "../support/requests.js";
import { hostTournament } from "../support/tournament.js";

/** Both sides of each of the masthead's breakpoints, and steps between them. */
const WIDTHS = [320, 359, 360, 389, 390, 480, 600, 601, 680, 768, 860, 861, 920, 999, 1000, 1060, 1200];

/** Names what runs over its neighbour or out of the window, and a name field too narrow to use. */
function mastheadFaults() {
  const parts = [...document.querySelectorAll(".masthead :is(img, span, nav a, label, input, button)")]
    .filter((part) => part.checkVisibility() && getComputedStyle(part).clipPath === "none")
    .map((part) => ({ name: part.id || part.textContent || "icon", box: part.getBoundingClientRect() }));
  parts.push({ name: "the edge", box: { left: document.documentElement.clientWidth } });
  const faults = parts
    .slice(1)
    .flatMap(({ name, box }, i) =>
      parts[i].box.right > box.left + 0.5 ? `${parts[i].name} over ${name}` : [],
    );
  const { offsetWidth } = document.querySelector("#name");
  return offsetWidth < 110 ? [...faults, `a field of ${offsetWidth} px`] : faults;
}

for (const path of ["/", "/you"]) {
  test(`the masthead of ${path} fits every width, also while the name is edited`, async ({ visit }) => {
    const page = await visit(path);
    async function sweep(state) {
      for (const width of WIDTHS) {
        await page.setViewportSize({ width, height: 400 });
        expect.soft(await page.evaluate(mastheadFaults), `${state} at ${width} px`).toEqual([]);
      }
    }
    await sweep("at rest");
    await nameField(page).fill("Ada");
    await expect(button(page, "Save")).toBeVisible();
    await sweep("edited");
  });
}

test("an option that is off says so in full", async ({ visit }) => {
  const page = await visit("/");
  const spare = await page.getByPlaceholder("no limit").evaluate((field) => {
    const { font, paddingLeft, paddingRight } = getComputedStyle(field);
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
    const padding = Number.parseFloat(paddingLeft) + Number.parseFloat(paddingRight);
    return field.clientWidth - padding - pen.measureText(field.placeholder).width;
  });
  expect(spare, "room for the number's arrows").toBeGreaterThanOrEqual(15);
});

test("a replay on an upright tablet has the whole width for its picture", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit, { viewport: { width: 768, height: 1024 } });
  for (const round of [1, 2, 3]) await playRound(round, [ada, "Rock"], [bo, "Lizard"]);
  await ada.getByRole("link", { name: "Watch the replay" }).click();
  expect((await ada.locator(".replay-duel").boundingBox()).width).toBeGreaterThan(700);
  await expect(ada.getByLabel("Position")).toBeInViewport({ ratio: 1 });
});

test.describe("with no ticks", () => {
  test.use({ tick: "1h" });

  test("a Battle's rule can be read to its end in a small window", async ({ visit }) => {
    const page = await visit("/");
    await makeRoom(page);
    await addBots(page, 1);
    await button(page, "Start game").click();
    const feed = page.locator(".battle .feed");
    await expect(feed).toContainText("grey rows");
    for (const size of ["620x520", "700x500", "768x1024", "870x650", "1000x800", "1100x900"]) {
      const [width, height] = size.split("x").map(Number);
      await resize(page, { width, height });
      expect.soft(await feed.evaluate((feed) => feed.scrollHeight - feed.clientHeight), size).toBe(0);
    }
  });
});

for (const [desk, url] of Object.entries({ alone: "", "beside its QR code": "https://play.example.com" })) {
  test.describe(() => {
    test.use({ env: { THROWDOWN_PUBLIC_URL: url } });

    test(`the widest tournament code fits the host's page, ${desk}`, async ({ visit }) => {
      const host = await visit("/");
      await hostTournament(host, "Battle");
      for (const width of [320, 600, 860, 861, 999, 1000, 1200]) {
        await resize(host, { width, height: 650 });
        const spare = await host.locator(".join-code").evaluate((code) => {
          code.textContent = "WWW WWW";
          return code.closest(".invitation").clientWidth - code.scrollWidth;
        });
        expect.soft(spare, `at ${width} px`).toBeGreaterThanOrEqual(0);
      }
    });
  });
}

test("on the big screen a long name does not cut a short one", async ({ visit }) => {
  const [long, bo] = [
    await visit("/", { name: "Wolfgang Maximilianowsky" }),
    await visit("/", { name: "Bo" }),
  ];
  const { topic } = await ask(bo, "host", {
    game: "rpsls",
    title: "Night",
    seconds: 600,
    options: { clock: 0 },
  });
  for (const page of [long, bo]) await ask(page, "enter", { topic });
  await ask(bo, "start", { topic });
  const screen = await visit(`/tournament/${topic}/screen`, { viewport: { width: 1024, height: 768 } });
  const short = screen.locator(".big-featured h2 bdi", { hasText: "Bo" });
  expect(await short.evaluate((name) => name.scrollWidth - name.clientWidth)).toBe(0);
});
