// What the tests of matches for stakes share.

import type { Locator, Page } from "@playwright/test";
import type { Anvil } from "../support/anvil.ts";
import { expect, expectAccessible, expectFits } from "../support/fixtures.ts";
import { connectAnd, type Staker, signAndAgree } from "../support/stakes.ts";

export const ETHER = 10n ** 18n;
export const STAKE = ETHER / 10n;
export const BOND = STAKE / 10n;
/** More than all the gas of a test's matches, and far less than a bond. */
const GAS = ETHER / 250n;
/** More than what sending an account's money back leaves in it. */
const DUST = ETHER / 10_000n;

export function bar(page: Page): Locator {
  return page.getByRole("complementary", { name: "Stakes" });
}

export async function checkScreen(page: Page): Promise<void> {
  await expectAccessible(page);
  await expectFits(page);
}

/** Fills in an offer of hangman in which the guest hides the first word. */
export async function fillOffer(page: Page): Promise<void> {
  await page.goto("./#/stakes/new/hangman");
  await page.getByRole("textbox", { name: "Stake in ETH" }).fill("0.1");
}

export function offersLink(page: Page): Promise<string> {
  return page.getByRole("textbox", { name: "Invitation link" }).inputValue();
}

/** Makes the offer that has been filled in, and gives its link. */
export async function sendOffer(page: Page): Promise<string> {
  await connectAnd(page, "See the terms");
  await signAndAgree(page);
  return offersLink(page);
}

export async function takeOffer(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await connectAnd(page, "See the terms");
  await signAndAgree(page);
}

/** Waits until the wallet has gained so much but for gas, and its play account is empty. */
export async function expectSettled(anvil: Anvil, { wallet }: Staker, gain: bigint): Promise<void> {
  const expected = 10_000n * ETHER + gain;
  await expect.poll(() => wallet.balance()).toBeGreaterThan(expected - GAS);
  expect(await wallet.balance()).toBeLessThan(expected);
  expect(wallet.payments).not.toEqual([]);
  for (const { to } of wallet.payments) expect(await anvil.balance(to)).toBeLessThan(DUST);
}

/** Whether the page would ask before it closes. */
export function warnsBeforeClosing(page: Page): Promise<boolean> {
  return page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}
