// How the page's tests are run.

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./test/support/chromium.ts";

const STAKES = ["**/test/stakes/*.spec.ts", "**/test/lasers/bounties.spec.ts"];

export default defineConfig({
  testDir: "test",
  forbidOnly: true,
  retries: 0,
  workers: 2,
  projects: [
    // Players for a stake take turns, and wait for the chain, so one test leaves a core free.
    { name: "stakes", testMatch: STAKES },
    // In the other tests, one browser with its provers keeps two cores busy.
    { name: "page", testIgnore: STAKES, workers: 1 },
  ],
  timeout: 420_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: {
    launchOptions: launchOptions(),
    actionTimeout: 90_000,
    viewport: { width: 1280, height: 800 },
    screenshot: "only-on-failure",
  },
});
