// What every measurement gets: a site, and browsers that store to disk and can be slowed.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Browser,
  type BrowserContextOptions,
  test as base,
  chromium,
  type Page,
} from "@playwright/test";
import { launchOptions } from "../test/support/chromium.ts";
import { type Site, serveSite } from "../test/support/site.ts";
import { slowDown } from "./slowing.ts";
import { installStopwatch } from "./stopwatch.ts";
import type { Row } from "./table.ts";

/** A browser that has just started keeps both cores busy for a moment. A visitor's is already running. */
const BROWSER_START_MS = 2000;

export interface Options {
  /** How many times slower the pages and their workers run. */
  slowdown: number;
}

interface Fixtures {
  site: Site;
  /** Starts a browser with a new profile, and lends its page for some work. */
  visit<Result>(
    work: (page: Page) => Promise<Result>,
    options?: BrowserContextOptions,
  ): Promise<Result>;
}

/** Adds a row to the table. */
export function report(name: string, values: number[], unit = "ms"): void {
  const row: Row = { name, unit, values };
  base.info().annotations.push({ type: "row", description: JSON.stringify(row) });
}

/** Gathers the results of doing something a number of times. */
export async function repeat<Result>(
  times: number,
  work: (count: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let count = 0; count < times; count++) results.push(await work(count));
  return results;
}

export const bench = base.extend<Options & Fixtures>({
  slowdown: [1, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    await site.stop();
  },

  visit: async ({ site, slowdown }, use, info) => {
    const tasks: number[] = [];
    await use(async (work, more) => {
      // A private window keeps its files in another process's memory, which is far slower than a disk.
      const profile = mkdtempSync(join(tmpdir(), "fogbound-"));
      const options = {
        ...launchOptions(),
        baseURL: site.url,
        viewport: { width: 1280, height: 800 },
        ...more,
      };
      const context = await chromium.launchPersistentContext(profile, options);
      await installStopwatch(context, tasks);
      const page = await context.newPage();
      await page.waitForTimeout(BROWSER_START_MS);
      const resume = slowdown > 1 ? await slowDown(context.browser() as Browser, slowdown) : null;
      try {
        return await work(page);
      } finally {
        await resume?.();
        await context.close();
        rmSync(profile, { recursive: true, force: true });
      }
    });
    report(`Tasks of 50 ms or more on the page's thread, in “${info.title}”`, tasks);
  },
});
