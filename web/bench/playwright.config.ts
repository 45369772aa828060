// How the measurements are run: each at full speed, and with the processor slowed four times.

import { defineConfig } from "@playwright/test";
import type { Options } from "./fixtures.ts";

export default defineConfig<Options>({
  testMatch: "*.bench.ts",
  outputDir: "../test-results",
  workers: 1,
  timeout: 900_000,
  reporter: "./table.ts",
  projects: [
    { name: "normal", use: { slowdown: 1 } },
    { name: "slowed", use: { slowdown: 4 }, testIgnore: "sizes.bench.ts" },
  ],
});
