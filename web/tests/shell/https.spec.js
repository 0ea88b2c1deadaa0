import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { expectScores, playRound } from "../support/duel.js";
import { test as base, button, expect } from "../support/fixtures.js";
import { selfSign } from "../support/launch.js";
import { invite } from "../support/lobby.js";

const test = base.extend({
  env: async ({ tick: _ }, use, { outputDir }) => {
    await mkdir(outputDir, { recursive: true });
    selfSign(outputDir);
    await use({
      THROWDOWN_TLS_CERT: join(outputDir, "fullchain.pem"),
      THROWDOWN_TLS_KEY: join(outputDir, "privkey.pem"),
      THROWDOWN_PREFIX: "/games",
    });
  },
});

test("a match is played over the server's own TLS, under a prefix, from pages that came by HTTP/2", async ({
  visit,
  server,
}) => {
  const ada = await visit("/", { ignoreHTTPSErrors: true });
  expect(await ada.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol)).toBe("h2");
  const address = await invite(ada);
  expect(address).toContain(`${server}/games/join/`);

  const bo = await visit(address, { ignoreHTTPSErrors: true });
  await button(bo, "Join").click();
  await playRound(1, [ada, "Rock"], [bo, "Lizard"]);
  await expectScores(ada, 1, 0, 0);
  await bo.reload();
  await expectScores(bo, 0, 0, 1);
});
