// How the page's tests are run.

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./test/support/chromium.ts";

export default defineConfig({
  testDir: "test",
  forbidOnly: true,
  retries: 0,
  // One browser with its provers keeps two cores busy.
  workers: 1,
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
