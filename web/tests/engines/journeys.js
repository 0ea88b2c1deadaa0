// The main journeys, for the engines that Playwright does not drive. Each runs in Firefox and in WebKit.

import { expect } from "../support/fixtures.js";
import { test } from "./tab.js";

test.describe.configure({ timeout: 120_000 }); // in WebKit, each player starts a whole browser

/** WebKitGTK's window can be no narrower. */
const NARROW = { viewport: { width: 450, height: 740 } };

/** Takes a screenshot, and checks that no icon leaves its button or card, nor anything the page. */
async function inspect(tab, name) {
  await tab.screenshot(name);
  await expect.poll(() => tab.evaluate(overflows), `what overflows in ${name}.png`).toEqual([]);
}

function overflows() {
  const faults = [];
  for (const icon of document.querySelectorAll(":is(button, a, li) :is(svg, img)")) {
    const holder = icon.closest("button, a, li");
    const [inner, outer] = [icon.getBoundingClientRect(), holder.getBoundingClientRect()];
    const excess = Math.max(
      outer.left - inner.left,
      outer.top - inner.top,
      inner.right - outer.right,
      inner.bottom - outer.bottom,
    );
    if (icon.checkVisibility() && excess > 1)
      faults.push(`an icon of "${holder.ariaLabel ?? holder.textContent}"`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page, sideways");
  return faults;
}

const picture = (tab) => tab.evaluate(() => document.querySelector("main canvas").toDataURL());

async function expectRepaint(tab, action) {
  const before = await picture(tab);
  await action();
  await expect.poll(async () => (await picture(tab)) !== before, "the canvas changes").toBe(true);
}

test("solo RPSLS is played by pointer and key, and outlasts a reload", async ({ open }) => {
  const tab = await open("/");
  await inspect(tab, "lobby");
  await tab.click("Rock Paper Scissors Lizard Spock");
  await tab.expectText("Round 1: pick your shape");
  await expectRepaint(tab, () => tab.click("Spock"));
  await tab.expectText(/Round 1: [^:]*Spock/);
  await tab.expectText("Round 2: pick your shape");
  await tab.press("l");
  await tab.expectText(/Round 2: [^:]*Lizard/);
  await tab.expectText("Verified");
  await inspect(tab, "solo");
  await tab.goto("/play/rpsls");
  await tab.expectText("Round 3: pick your shape");
});

test("a match is made by invite, won and replayed", async ({ open }) => {
  const host = await open("/");
  await host.click("Invite a friend");
  await expect.poll(() => host.value("Invite link")).toContain("/join/");
  await inspect(host, "invite");
  const guest = await open(await host.value("Invite link"), NARROW);
  await guest.click("Join");
  // No player picks one shape twice running, which at this speed could count as a double click.
  for (const [round, winner, loser] of [
    [1, "Spock", "Scissors"],
    [2, "Rock", "Lizard"],
    [3, "Paper", "Spock"],
  ]) {
    for (const tab of [host, guest]) await tab.expectText(`Round ${round}: pick your shape`);
    await host.click(winner);
    if (round === 3) await inspect(guest, "match-narrow");
    await guest.click(loser);
  }
  const victory = `${await host.value("Your name")} wins the match!`;
  await host.expectText("You win the match!");
  await guest.expectText(victory);
  await inspect(host, "match");

  await host.click("Watch the replay");
  await host.expectText("Replay: Rock Paper Scissors Lizard Spock");
  await host.click("Position");
  await host.press("End");
  await host.expectText(victory);
  await inspect(host, "match-replay");
});

test.describe(() => {
  test.use({ tick: "10m" }); // only the player moves a piece

  test("Tetris is steered by key and pad, and watched from the wall", async ({ open }) => {
    const column = async (tab) => Number((await tab.text()).match(/piece at column (\d+)/)?.[1]);
    const player = await open("/play/tetris", NARROW);
    await player.click("Start game");
    await player.expectText("piece at column");
    const start = await column(player);
    // A piece may start against either wall.
    const [side, step] = start > 4 ? ["Left", -1] : ["Right", 1];
    await expectRepaint(player, () => player.press(`Arrow${side}`));
    await expect.poll(() => column(player)).toBe(start + step);

    const fan = await open("/watch");
    const name = await player.value("Your name");
    await fan.expectText(name);
    await inspect(fan, "wall");
    await fan.click(name);
    await fan.expectText("You are watching");
    await expect.poll(() => column(fan)).toBe(start + step);
    await expectRepaint(fan, () => player.click(side));
    await expect.poll(() => column(fan)).toBe(start + 2 * step);
    await inspect(player, "tetris-narrow");
    await inspect(fan, "watching");
  });
});

test.describe(() => {
  test.use({ tick: "10ms" });

  test("Tetris ends, and its replay plays and seeks", async ({ open }) => {
    const tab = await open("/play/tetris");
    await tab.click("Start game");
    await tab.expectText("Game over");
    await inspect(tab, "tetris-over");
    await tab.click("Watch the replay");
    await tab.expectText(/Replay: Tetris.* (\d+:\d\d) \/ \1/);
    await tab.expectText("Game over");
    await inspect(tab, "tetris-replay");
    await expectRepaint(tab, () => tab.click("Position"));
  });
});

/** Runs in the page. Returns the widths at which the host's address has room on one line, yet takes two. */
function widthsThatSplitAddress() {
  const sentence = document.querySelector(".address").parentElement;
  const address = new Range();
  address.selectNodeContents(sentence.querySelector(".address"));
  const needed = Math.ceil(address.getBoundingClientRect().width);
  const widths = Array.from({ length: 200 }, (_, spare) => needed + spare);
  return widths.filter((width) => {
    sentence.style.width = `${width}px`;
    return address.getClientRects().length > 1;
  });
}

test("a tournament's address stays whole, and a typed name replaces the given one", async ({ open }) => {
  const tab = await open("/");
  await tab.click("Host a tournament");
  await tab.click("Get the code");
  await tab.expectText("with the code");
  expect(await tab.evaluate(widthsThatSplitAddress)).toEqual([]);
  const code = await tab.evaluate(() => document.querySelector(".join-code").textContent);
  await tab.goto(`/t/${code.replace(/\s/, "")}`);
  await tab.click("Play as");
  for (const key of "Ada") await tab.press(key);
  expect(await tab.value("Play as")).toBe("Ada");
  await tab.click("Join");
  await expect.poll(() => tab.value("Your name")).toBe("Ada");
});

test("the masthead marks the current page", async ({ open }) => {
  const tab = await open("/you");
  const line = () => getComputedStyle(document.querySelector("nav [aria-current]")).textDecorationLine;
  expect(await tab.evaluate(line)).toBe("underline");
});

test("a Battle's invite holds its words once it has moved beside the boards", async ({ open }) => {
  const tab = await open("/");
  await tab.click("Make a room");
  await tab.click("Add a bot");
  await tab.click("Start game");
  await tab.expectText("piece at column");
  const spill = () => {
    const { scrollHeight, clientHeight } = document.querySelector(".pass-on .second-player");
    return scrollHeight - clientHeight;
  };
  expect(await tab.evaluate(spill)).toBe(0);
});
