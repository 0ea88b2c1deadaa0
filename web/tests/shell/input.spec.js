import { playRound, prompt, reveal, startMatch } from "../support/duel.js";
import { button, expect, nameField, PHONE, stopInputClock, test } from "../support/fixtures.js";
import { heading } from "../support/lobby.js";

async function centreOf(control) {
  await control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

const ACTIVITIES = {
  "typing in Find a player": [{}, "", (ada) => ada.getByLabel("Find a player").press("a"), "key"],
  "playing the computer by key": [{}, '.game[data-to="play/rpsls"]', (ada) => ada.keyboard.press("r"), "key"],
  "playing the computer by tap": [
    PHONE,
    '.game[data-to="play/rpsls"]',
    (ada) => button(ada, "Rock").tap(),
    "tap",
  ],
};

for (const [activity, [device, game, act, by]] of Object.entries(ACTIVITIES)) {
  test(`a match that opens by itself takes no pick from ${activity}`, async ({ visit }) => {
    const [ada, bo] = [await visit("/", device), await visit("/")];
    const wait = await stopInputClock(ada);
    const pick = (shape) => (by === "tap" ? button(ada, shape).tap() : ada.keyboard.press(shape[0]));
    await button(ada, "Quick match").click();
    if (game) await ada.locator(game).click();
    await expect(ada.locator(game ? ".picks" : ".online")).toBeVisible();
    await act(ada);
    await button(bo, "Quick match").click();
    await expect(ada).toHaveURL(/match/);
    await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
    for (let press = 0; press < 3; press++) {
      await wait(700);
      await pick("Rock");
    }
    await expect(ada.locator("#toast")).toContainText("The screen has changed");
    await wait(1100);
    await pick("Paper");
    await button(bo, "Spock").click();
    await expect(reveal(ada)).toHaveAccessibleName(/Round 1.*Paper disproves Spock/);
  });
}

test("a name that is being typed when a match opens goes on into its field", async ({ visit }) => {
  const [ada, bo] = [await visit("/", { name: "Ada" }), await visit("/")];
  await button(ada, "Quick match").click();
  await nameField(ada).fill("Ma");
  await button(bo, "Quick match").click();
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
  await ada.keyboard.type("rple");
  await expect(bo.locator(".far bdi")).toHaveText("Ada");
  await ada.keyboard.press("Enter");
  await expect(bo.locator(".far bdi")).toHaveText("Marple");
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
});

test("a double tap answers one challenge, and a later tap the next", async ({ visit }) => {
  const ada = await visit("/play/rpsls", { name: "Ada", ...PHONE });
  const wait = await stopInputClock(ada);
  const cards = ada.locator("#challenges li");
  for (const name of ["Bo", "Cy", "Di"]) await button(await visit("/", { name }), "Challenge Ada").click();
  await expect(cards).toHaveCount(3);
  const spot = await centreOf(button(ada, "Accept").first());
  await ada.touchscreen.tap(...spot);
  await expect(ada).toHaveURL(/match/);
  await expect(cards).toHaveCount(2);
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
  await wait(200);
  await ada.touchscreen.tap(...spot);
  await wait(600);
  await button(ada, "Decline").first().tap();
  await expect(cards.locator("bdi")).toHaveText(["Di"]);
  await expect(ada.locator("#running li")).toHaveCount(0);
});

test("the second half of a double click does not withdraw a new invite", async ({ visit }) => {
  const ada = await visit("/");
  await ada.mouse.click(...(await centreOf(button(ada, "Invite a friend"))));
  await expect(heading(ada)).toHaveText("Invite a friend");
  // Which button comes under the pointer depends on the window, so this one is put there.
  await button(ada, "Withdraw").evaluate((withdraw) => {
    withdraw.style = "position: fixed; inset: 0";
  });
  await ada.mouse.down({ clickCount: 2 });
  await ada.mouse.up({ clickCount: 2 });
  await ada.reload();
  await expect(heading(ada)).toHaveText("Invite a friend");
});

test("Enter twice, or held, on the winning pick offers no rematch", async ({ visit }) => {
  const [ada, bo] = await startMatch(visit);
  const wait = await stopInputClock(ada);
  for (const round of [1, 2]) await playRound(round, [ada, "Rock"], [bo, "Lizard"]);
  await playRound(3, [bo, "Lizard"]);
  await expect(prompt(ada)).toHaveText("Round 3: pick your shape");
  await button(ada, "Rock").press("Enter");
  await expect(button(ada, "Rematch")).toBeFocused();
  await wait(200);
  await ada.keyboard.down("Enter");
  await wait(600);
  await ada.keyboard.down("Enter");
  await ada.keyboard.up("Enter");
  await button(bo, "Rematch").click();
  await expect(prompt(ada)).toContainText("wants a rematch!");
  await ada.keyboard.press("Enter");
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
});

const MOVED = "That had only just moved there";

for (const [pointer, device] of Object.entries({ mouse: {}, finger: PHONE })) {
  test(`a row that closes up under a ${pointer} takes no press until it could be seen`, async ({ visit }) => {
    const ada = await visit("/", device);
    // A page that is scrolled to its end would move as a whole when it gets shorter.
    await ada.setViewportSize({ width: ada.viewportSize().width, height: 3000 });
    const arrive = async (name) => {
      const page = await visit("/", { name });
      await expect(button(ada, `Challenge ${name}`)).toBeVisible();
      return page;
    };
    const bo = await arrive("Bo");
    await arrive("Cy");
    await arrive("Di");
    const wait = await stopInputClock(ada);
    const [x, y] = await centreOf(button(ada, "Challenge Bo"));
    const settle = () => ada.evaluate(() => new Promise(requestAnimationFrame));
    const press = () => (device.hasTouch ? ada.touchscreen.tap(x, y) : ada.mouse.click(x + 2, y));
    await settle();
    if (!device.hasTouch) await ada.mouse.move(x, y);
    await bo.close();
    await expect(button(ada, "Challenge Bo")).toBeHidden();
    await settle();
    await press();
    await expect(ada.locator("#toast")).toContainText(MOVED);
    await expect(ada.locator("#challenges li")).toHaveCount(0);
    await wait(600);
    await press();
    await expect(ada.locator("#challenges bdi")).toHaveText(["Cy"]);
  });
}

test("a card that appears under a resting mouse takes no click", async ({ visit }) => {
  const ada = await visit("/", { name: "Ada" });
  const bo = await visit("/");
  await stopInputClock(ada);
  await button(bo, "Challenge Ada").click();
  const spot = await centreOf(button(ada, "Accept"));
  await button(bo, "Withdraw").click();
  await expect(button(ada, "Accept")).toBeHidden();
  await ada.mouse.move(...spot);
  await button(bo, "Challenge Ada").click();
  await expect(button(ada, "Accept")).toBeVisible();
  await ada.mouse.click(...spot);
  await expect(ada.locator("#toast")).toContainText(MOVED);
  await expect(ada).toHaveURL("/");
});
