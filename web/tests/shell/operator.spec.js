// What a player sees of an operator's actions, and of deleting themselves.

import { expectAccessible } from "../support/a11y.js";
import { prompt, startMatch } from "../support/duel.js";
import { test as base, button, expect, nameField, PHONE } from "../support/fixtures.js";
import { freePort } from "../support/launch.js";

const test = base.extend({
  generatedNames: [false, { option: true }],
  env: async ({ generatedNames }, use) =>
    use({
      THROWDOWN_ADMIN_ADDR: `127.0.0.1:${await freePort()}`,
      THROWDOWN_GENERATED_NAMES: `${generatedNames}`,
    }),
  /** Calls a route of the admin listener, with a POST if there is a body. */
  operate: ({ env }, use) =>
    use(async (route, body) => {
      const options = body && { method: "POST", body: JSON.stringify(body) };
      const response = await fetch(`http://${env.THROWDOWN_ADMIN_ADDR}/api/${route}`, options);
      expect(response.ok).toBe(true);
      return response.json();
    }),
});

const heading = (page) => page.getByRole("heading", { level: 1 });

test("a notice shows, a room is ended, a player is banned, and another deletes herself", async ({
  visit,
  operate,
}) => {
  const [ada, bo] = await startMatch(visit, {}, PHONE);
  const text = "Pizza <b>now</b> in the kitchen. The next round begins at half past six, so be back by then.";
  await operate("notice", { text });
  for (const page of [ada, bo]) await expect(page.locator("#notice strong")).toHaveText(text);
  await button(ada, "Got it").click();
  await ada.reload();
  await expect(prompt(ada)).toHaveText("Round 1: pick your shape");
  await expect(ada.locator("#notice")).toBeHidden();

  await operate(`rooms/${ada.url().split("/").pop()}/end`, {});
  await expect(ada.locator(".absence")).toHaveText("The game was ended early, so nobody wins.");

  const { items } = await operate("players?q=Bo");
  await operate(`players/${items[0].id}/ban`, {});
  await expect(heading(bo)).toHaveText("Banned");
  await bo.reload();
  await expect(heading(bo)).toHaveText("Banned");

  await ada.goto("/you");
  await button(ada, "Delete me").click();
  await expectAccessible(ada);
  await button(ada, "Delete me for good").click();
  await expect(heading(ada)).toHaveText("Deleted");
  await button(ada, "Start again").click();
  await expect(nameField(ada)).toHaveValue(/^\w+ \w+$/);
});

test.describe("with generated names", () => {
  test.use({ generatedNames: true });

  test("a player sees their name, and cannot edit it", async ({ visit }) => {
    await expect(nameField(await visit("/"))).toBeDisabled();
  });
});
