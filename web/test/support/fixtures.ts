// What every test gets: a served page with its relay, more visitors, and `fog`.
// A test fails if any of its pages throws or breaks the content security policy.

import {
  type BrowserContext,
  type BrowserContextOptions,
  test as base,
  expect,
  type Page,
} from "@playwright/test";
import { Fog } from "./fog.ts";
import { type Site, serveSite } from "./site.ts";

export { expectAccessible, expectFits } from "./checks.ts";
export { expect };

/** The options of a small phone, for `test.use` or `newVisitor`. */
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const POLICY_COMPLAINT = /Content.Security.Policy|Trusted ?(Type|Script|HTML)/i;

interface Fixtures {
  /** The page and its relay. Each test has its own, so that the lobby starts empty. */
  site: Site;
  /** The pages' errors so far. A test that provokes one takes it out. */
  faults: string[];
  /** Opens a blank page in another browser, which shares no storage with the first. */
  newVisitor(options?: BrowserContextOptions): Promise<Page>;
  /** Starts `fog` with a new home. It is stopped when the test ends. */
  fog(...args: string[]): Fog;
}

function collectFaults(context: BrowserContext, faults: string[]): void {
  context.on("weberror", (thrown) => faults.push(thrown.error().stack || String(thrown.error())));
  context.on("console", (message) => {
    if (message.type() === "error" && POLICY_COMPLAINT.test(message.text())) {
      faults.push(message.text());
    }
  });
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    await site.stop();
  },

  baseURL: ({ site }, use) => use(site.url),

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  faults: async ({}, use) => {
    const faults: string[] = [];
    await use(faults);
    expect(faults, "the pages' errors").toEqual([]);
  },

  context: async ({ context, faults }, use) => {
    collectFaults(context, faults);
    await use(context);
  },

  newVisitor: async ({ browser, faults }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      collectFaults(context, faults);
      return context.newPage();
    });
    for (const context of contexts) await context.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  fog: async ({}, use) => {
    const started: Fog[] = [];
    await use((...args) => {
      const fog = new Fog(args);
      started.push(fog);
      return fog;
    });
    for (const fog of started) await fog.stop();
  },
});
