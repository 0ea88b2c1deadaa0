import { button, expect } from "./fixtures.js";
import { heading } from "./lobby.js";

/** The bar's place and points, such as "1st of 3" and "2 points". */
export const standing = (page) => page.locator(".hud").locator(".own-place, .own-points");
export const ladder = (page) => page.locator(".ladder li");

/** Makes a tournament from the home page, and returns its code as it is shown. `fill` may change the form first. */
export async function hostTournament(page, game, fill) {
  await button(page, "Host a tournament").click();
  const form = page.getByRole("dialog");
  await form.getByText(game, { exact: true }).click();
  await fill?.(form);
  await button(page, "Get the code").click();
  await expect(page.locator(".join-code")).toHaveText(/^\w{3} \w{3}$/);
  return page.locator(".join-code").textContent();
}

/** Enters from a code's page, under a name. */
export async function joinAs(page, name) {
  await page.getByLabel("Play as").fill(name);
  await button(page, "Join").click();
  await expect(page).toHaveURL(/\/tournament\//);
  return page;
}

export async function endEarly(host, label = "End early") {
  await button(host, label).click();
  await button(host.getByRole("dialog"), label).click();
}

export const expectScene = (page, text) => expect(heading(page)).toHaveText(text);
