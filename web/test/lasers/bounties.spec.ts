// A bounty's whole life: one browser publishes it, others race for it, and what expires goes back.

import type { Locator, Page } from "@playwright/test";
import { type Anvil, CHAIN_ID } from "../support/anvil.ts";
import { expect, expectAccessible, expectFits } from "../support/fixtures.ts";
import { connectAnd, reachSummary, signAndAgree, test } from "../support/stakes.ts";
import type { TestWallet } from "../support/wallet.ts";
import { button, heading, placeAll } from "./board.ts";
import { firstPublication, republish } from "./postings.ts";

const LIST = "./#/lasers/bounties";
const TITLE = "A title of thirty-two characters";
const HOSTILE_TITLE = "<img src=x onerror=a()>\u202e\u0007\u0000 <b>";
const BOUNTY = 10n ** 18n / 4n;
/** More than all the gas of one step, and far less than the bounty. */
const GAS = BOUNTY / 20n;
const DAY = 24 * 3600;

function card(page: Page, list: string, number: number): Locator {
  const link = page.getByRole("link", { name: new RegExp(`^${number}\\. `) });
  return page.getByRole("region", { name: list }).getByRole("listitem").filter({ has: link });
}

function summary(page: Page): Locator {
  return page.getByRole("region", { name: "Before you pay" });
}

async function open(page: Page, number: number): Promise<void> {
  await page.goto(`${LIST}/${CHAIN_ID}/${number}`);
}

/** About half of what a wallet sends for gas is left over, so far less must stay in its play account. */
async function expectLeftoversBack(
  anvil: Anvil,
  wallet: TestWallet,
  paidIn: bigint,
): Promise<void> {
  const [{ to, value } = { to: "", value: 0n }] = wallet.payments;
  await expect.poll(() => anvil.balance(to)).toBeLessThan((value - paidIn) / 8n);
}

async function expectUsable(page: Page): Promise<void> {
  await expectAccessible(page);
  await expectFits(page);
}

test("a bounty is published once, pays only its first solver, and comes back if it expires", async ({
  anvil,
  site,
  newStaker,
  stakingFog,
}) => {
  test.setTimeout(900_000);
  const slowly = expect.configure({ timeout: 240_000 });
  const author = await newStaker();
  const solver = await newStaker();

  await test.step("the author publishes, after refusing the payment once", async () => {
    const { page, wallet } = author;
    const before = await wallet.balance();
    await page.goto("./#/lasers/editor");
    const offer = page.getByRole("link", { name: "Offer a bounty" });
    const untitled = (await offer.getAttribute("href")) ?? "";
    await page.getByLabel("Title").fill(TITLE);
    await expect(offer).not.toHaveAttribute("href", untitled);
    await offer.click();
    await expect(page.getByRole("alert")).toContainText(/The bot cracked it.*Anybody can run it/);
    await page.getByLabel("Bounty in ETH").fill("0,25");
    await connectAnd(page, "Publish");
    await expect(page.getByText("Write a number of ether")).toBeVisible();
    await expectUsable(page);

    await page.getByLabel("Bounty in ETH").fill("0.25");
    await button(page, "Publish").click();
    await button(page, "Sign").click();
    await slowly(summary(page)).toContainText("0.25 ETH for the first solver");
    await expect(summary(page)).toContainText("3 missing contracts");
    await expectUsable(page);
    wallet.refuses = "eth_sendTransaction";
    await signAndAgree(page);
    await expect.poll(() => wallet.refuses).toBeNull();
    await button(page, /^Pay /).click();
    await slowly(heading(page, "Published as bounty 1")).toBeVisible();
    await expectUsable(page);
    await expect.poll(() => wallet.balance()).toBeGreaterThan(before - BOUNTY - GAS);
    await expectLeftoversBack(anvil, wallet, BOUNTY);

    await page.reload();
    await connectAnd(page, "Publish");
    await expect(heading(page, "This is your bounty 1 already")).toBeVisible();
    expect(wallet.payments).toHaveLength(1);
    expect(wallet.prompts.filter((method) => method === "personal_sign")).toHaveLength(1);
    await page.goto("about:blank");
  });

  const original = await firstPublication(anvil);
  const stranger = anvil.newAccount().address;
  const now = Math.floor(Date.now() / 1000);
  // The same relay under another name is not the site's, so the page must ask before it connects.
  const foreignRelay = site.relay.replace("127.0.0.1", "localhost");
  await republish(anvil, original, { author: stranger, text: [TITLE, HOSTILE_TITLE] });
  await republish(anvil, original, { author: stranger, text: [site.relay, foreignRelay] });
  await republish(anvil, original, { author: stranger, grid: 2n ** 256n - 1n });
  await republish(anvil, original, { expiry: now + DAY });
  await republish(anvil, original, { expiry: now + 30 * DAY });
  await republish(anvil, original, { author: stranger, parcel: 0n });
  const privateRelay = site.relay.replace("127.0.0.1", "a.invalid");
  await republish(anvil, original, { author: stranger, key: 1n, text: [site.relay, privateRelay] });

  await test.step("false proofs, boards, keys and relays are told apart with no wallet", async () => {
    const { page, wallet } = solver;
    await page.goto(LIST);
    await slowly(card(page, "All bounties", 1)).toContainText("its author's proof holds");
    await expect(card(page, "All bounties", 2)).toContainText("<img src=x onerror=a()>");
    await expect(card(page, "All bounties", 2)).not.toContainText("\u202e");
    await expect(card(page, "All bounties", 2)).toContainText("gave no proof that holds");
    await expectUsable(page);
    await open(page, 4);
    await expect(page.getByText("not a puzzle that this page can show")).toBeVisible();
    await open(page, 7);
    await expect(page.getByText("a ceremony's keys, so claiming it needs fog")).toBeVisible();
    await open(page, 8);
    await expect(page.getByRole("alert")).toContainText("The keys that came are not the keys");
    await expect(page.getByText("a.invalid")).toBeHidden();
    await open(page, 9);
    await expect(page.getByRole("alert")).toContainText("There is no puzzle 9");
    await open(page, 3);
    await expect(page.getByRole("alert")).toContainText(foreignRelay);
    await expect(button(page, "Fetch the key")).toBeVisible();
    await expectUsable(page);
    expect(wallet.prompts).toEqual([]);
  });

  await test.step("the solver is paid in the wallet, although the page was reloaded", async () => {
    const { page, wallet } = solver;
    const before = await wallet.balance();
    await open(page, 1);
    await placeAll(page, "mirror E5 nw");
    await slowly(page.getByText("A proof claims 0.25 ETH")).toBeVisible();
    await page.reload();
    await connectAnd(page, "Claim the bounty");
    const agree = await reachSummary(page);
    await expect(summary(page)).toContainText(wallet.account.address);
    await expectUsable(page);
    await agree.click();
    await expect(heading(page, "You won 0.25 ETH")).toBeVisible();
    expect(await wallet.balance()).toBeGreaterThan(before + BOUNTY - GAS);
    await expectLeftoversBack(anvil, wallet, 0n);
  });

  await test.step("a solver whom the terminal overtakes is told, and pays nothing", async () => {
    const { page, wallet } = solver;
    await open(page, 2);
    await placeAll(page, "mirror E5 nw");
    await connectAnd(page, "Claim the bounty");
    await reachSummary(page);
    await stakingFog("lasers", "solve", "2", "--bot").printed(/You won the bounty of 0.25 ETH/);
    await expect(page.getByRole("alert")).toContainText("The bounty has just gone");
    await button(page, "Get listed anyway").click();
    await connectAnd(page, "Go on");
    await reachSummary(page);
    await expect(summary(page)).toContainText("A solution only gets you listed");
    await button(page, "Cancel").click();
    expect(wallet.payments).toHaveLength(1);
    await page.close();
  });

  await test.step("an expired bounty goes back by itself", async () => {
    const { page, wallet } = author;
    const [before, prompts] = [await wallet.balance(), wallet.prompts.length];
    await anvil.skip(2 * DAY);
    await page.goto(LIST);
    await slowly(page.getByText("Bounty 5 expired, and is back in your wallet")).toBeVisible();
    expect(await wallet.balance()).toBeGreaterThanOrEqual(before + BOUNTY);
    expect(wallet.prompts).toHaveLength(prompts);
    await expect(card(page, "Your bounties", 1)).toContainText("won");
    await card(page, "Your bounties", 6)
      .getByRole("button", { name: "Send the key again" })
      .click();
    await slowly(page.getByText("Solvers can fetch it")).toBeVisible();
    await expectUsable(page);
    await page.close();
  });

  await test.step("the same wallet takes one back in a browser with no data", async () => {
    await anvil.skip(30 * DAY);
    const { page, wallet } = await newStaker(author.wallet);
    const before = await wallet.balance();
    await page.goto(LIST);
    await button(page, "Find my bounties").click();
    await connectAnd(page, "Find them");
    await button(page, "Sign").click();
    await button(page, "Take it back").click();
    await connectAnd(page, "Go on");
    await signAndAgree(page);
    await expect(page.getByText("Bounty 6 expired, and is back in your wallet")).toBeVisible();
    expect(await wallet.balance()).toBeGreaterThan(before + BOUNTY - GAS);
  });
});
