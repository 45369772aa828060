// What tests of stakes get: a chain that is the site's only one, and visitors with wallets.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Locator, Page } from "@playwright/test";
import { Anvil, CHAIN_ID } from "./anvil.ts";
import { test as base, expect } from "./fixtures.ts";
import type { Fog } from "./fog.ts";
import { SITE_FOLDER, serveSite } from "./site.ts";
import { TestWallet, WALLET_NAME } from "./wallet.ts";

export const FAUCET = "https://faucet.invalid/";

export interface Staker {
  page: Page;
  wallet: TestWallet;
}

interface Fixtures {
  /** A new chain, which has no contracts until `anvil.deploy` is called. */
  anvil: Anvil;
  /** The copy of the built page that is served. Its site.json names no node but `anvil`. */
  siteFolder: string;
  /** Opens a blank page in a new browser. It gets a new wallet with a funded account, unless one is given. */
  newStaker(wallet?: TestWallet, options?: BrowserContextOptions): Promise<Staker>;
  /** Starts `fog` on the chain, with a funded account of its own. It is stopped when the test ends. */
  stakingFog(...args: string[]): Fog;
}

/** A site.json that names these chains, all with this anvil as their node. */
export function siteSettings(anvil: Anvil, ids = [CHAIN_ID]): string {
  const chains = ids.map((id) => ({ id, nodes: [anvil.url], faucet: FAUCET }));
  return JSON.stringify({ format: 1, relays: ["/"], chains });
}

/** Has one browser get that site.json in place of the site's. Service workers must be blocked. */
export async function nameChains(page: Page, anvil: Anvil, ids = [CHAIN_ID]): Promise<void> {
  const answer = { contentType: "application/json", body: siteSettings(anvil, ids) };
  await page.context().route("**/site.json", (route) => route.fulfill(answer));
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  anvil: async ({}, use) => {
    const anvil = await Anvil.start();
    await use(anvil);
    await anvil.stop();
  },

  // Playwright's routes would turn the browser's cache off, and hold up every request to the node.
  siteFolder: async ({ anvil }, use, info) => {
    const folder = info.outputPath("site");
    cpSync(SITE_FOLDER, folder, { recursive: true });
    writeFileSync(join(folder, "site.json"), siteSettings(anvil));
    await use(folder);
    rmSync(folder, { recursive: true });
  },

  site: async ({ siteFolder }, use) => {
    const site = await serveSite(siteFolder);
    await use(site);
    await site.stop();
  },

  newStaker: async ({ anvil, newVisitor }, use) => {
    await use(async (wallet = new TestWallet(anvil), options = {}) => {
      // Keeping the page for offline use takes time, so a test must ask for it.
      const page = await newVisitor({ serviceWorkers: "block", ...options });
      await wallet.install(page.context());
      return { page, wallet };
    });
  },

  stakingFog: async ({ anvil }, use) => {
    const started: Fog[] = [];
    await use((...args) => {
      const fog = anvil.fog(anvil.newAccount(), ...args);
      started.push(fog);
      return fog;
    });
    for (const fog of started) await fog.stop();
  },
});

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** Connects the wallet unless it is connected, and presses the button that then goes on. */
export async function connectAnd(page: Page, action: string): Promise<void> {
  const connect = button(page, `Connect ${WALLET_NAME}`);
  await expect(async () => {
    await connect.or(button(page, action)).first().waitFor({ timeout: 2000 });
    if (await connect.isVisible()) await connect.click({ timeout: 2000 });
    await expect(button(page, action)).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 90_000 });
  await button(page, action).click();
}

/** Signs if the page asks for that, and waits for the summary. It gives the button that agrees. */
export async function reachSummary(page: Page): Promise<Locator> {
  const summary = page.getByRole("region", { name: /^Before you/ });
  await expect(button(page, "Sign").or(summary)).toBeVisible();
  if (!(await summary.isVisible())) await button(page, "Sign").click();
  await expect(summary).toBeVisible();
  return button(page, /^Agree/);
}

/** Signs if need be, and agrees to the summary. The wallet then pays. */
export async function signAndAgree(page: Page): Promise<void> {
  await (await reachSummary(page)).click();
}
