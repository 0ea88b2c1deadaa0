import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/support/setup.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  projects: [
    { name: "browser", testMatch: "*.spec.js", testIgnore: "cluster.spec.js" },
    { name: "cluster", testMatch: "cluster.spec.js" },
    { name: "firefox", testMatch: "engines/journeys.js", use: { engine: "firefox" } },
    { name: "webkit", testMatch: "engines/journeys.js", use: { engine: "webkit" } },
    { name: "event", testMatch: "tournament/event.js", expect: { timeout: 60_000 } },
    { name: "screenshot", testMatch: "screenshot.js" },
  ],
});
