// What tests of stakes get: a chain that is the site's only one, and visitors with wallets.

import type { BrowserContextOptions, Locator, Page } from "@playwright/test";
import { Anvil, CHAIN_ID } from "./anvil.ts";
import { test as base, expect } from "./fixtures.ts";
import type { Fog } from "./fog.ts";
import { TestWallet, WALLET_NAME } from "./wallet.ts";

export const FAUCET = "https://faucet.invalid/";

export interface Staker {
  page: Page;
  wallet: TestWallet;
}

interface Fixtures {
  /** A new chain, which has no contracts until `anvil.deploy` is called. */
  anvil: Anvil;
  /** Opens a blank page in a new browser. It gets a new wallet with a funded account, unless one is given. */
  newStaker(wallet?: TestWallet, options?: BrowserContextOptions): Promise<Staker>;
  /** Starts `fog` on the chain, with a funded account of its own. It is stopped when the test ends. */
  stakingFog(...args: string[]): Fog;
}

/** Has site.json name these chains, all with this anvil as their node. Service workers must be blocked. */
export async function nameChains(page: Page, anvil: Anvil, ids = [CHAIN_ID]): Promise<void> {
  const chains = ids.map((id) => ({ id, nodes: [anvil.socketUrl], faucet: FAUCET }));
  const json = { format: 1, relays: ["/"], chains };
  await page.context().route("**/site.json", (route) => route.fulfill({ json }));
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  anvil: async ({}, use) => {
    const anvil = await Anvil.start();
    await use(anvil);
    await anvil.stop();
  },

  newStaker: async ({ anvil, newVisitor }, use) => {
    await use(async (wallet = new TestWallet(anvil), options = {}) => {
      // A service worker would fetch the build's own site.json, which can name public nodes.
      const page = await newVisitor({ ...options, serviceWorkers: "block" });
      await nameChains(page, anvil);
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
