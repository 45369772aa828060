// Two browsers play for a stake.

import type { Page } from "@playwright/test";
import { hideWord, key, waitForTurn } from "../hangman-moves.ts";
import type { Anvil } from "../support/anvil.ts";
import { expect, PHONE } from "../support/fixtures.ts";
import { matchStarted, resign, result, waitForResult } from "../support/match.ts";
import {
  button,
  connectAnd,
  reachSummary,
  type Staker,
  signAndAgree,
  test,
} from "../support/stakes.ts";
import { hide, noteNotifications, notifications, show, wakeLocks } from "./background.ts";
import { disputeWithFirstState, numberOf, rounds } from "./stale.ts";
import {
  BOND,
  bar,
  checkScreen,
  ETHER,
  expectSettled,
  fillOffer,
  offersLink,
  STAKE,
  sendOffer,
  takeOffer,
  warnsBeforeClosing,
} from "./steps.ts";

const FIRST_MATCH = ["eth_requestAccounts", "personal_sign", "eth_sendTransaction"];

/** The usual seconds for a move on anvil, and in reserve. */
const [CLOCK, RESERVE] = [60, 900];
/** The seconds that are left of the bot's countdown, which runs by the browser's own clock. */
const COUNTDOWN = 5;

async function expectNotified(page: Page, text: string): Promise<void> {
  await expect.poll(async () => (await notifications(page)).at(-1)).toBe(`${text} · Hangman`);
  await expect(page).toHaveTitle(`${text} · Hangman · Fogbound`);
}

async function guess(page: Page, letters: string): Promise<void> {
  for (const letter of letters) {
    expect(await waitForTurn(page)).toBe("guess");
    await key(page, letter).click();
    await expect(key(page, letter)).toHaveAccessibleName(/right|wrong/);
  }
}

/** Has the setter hide a word, and makes the guesses that end its leg. */
async function playLeg(setter: Page, guesser: Page, letters: string): Promise<void> {
  expect(await waitForTurn(setter)).toBe("word");
  await hideWord(setter, "tree");
  await guess(guesser, letters.slice(0, -1));
  expect(await waitForTurn(guesser)).toBe("guess");
  await key(guesser, letters.slice(-1)).click();
}

/** Guesses at a price that neither the play account nor the budget covers, and then undoes the cost. */
async function guessAtDearGas(anvil: Anvil, { page, wallet }: Staker): Promise<void> {
  const account = wallet.payments[0]?.to ?? "";
  const [held, own] = [await anvil.balance(account), await wallet.balance()];
  await anvil.setBaseFee(20_000);
  await key(page, "Q").click();
  await button(page, "Add gas").click();
  await expect.poll(() => anvil.balance(account)).toBe(held + 2n * STAKE + BOND);

  await anvil.setBalance(account, 100n * ETHER);
  await button(page, /^Allow/).click();
  await expect.poll(() => anvil.balance(account)).toBeLessThan(100n * ETHER);
  await anvil.setBalance(account, held);
  await anvil.setBalance(wallet.account.address, own);
  await anvil.setBaseFee(1);
  await expect(key(page, "Q")).toHaveAccessibleName(/wrong/);
}

test("a match takes a signature and a payment, a rematch only the payment, and all goes back", async ({
  anvil,
  newStaker,
}) => {
  await anvil.deploy("hangman");
  const [host, guest] = [await newStaker(), await newStaker(undefined, PHONE)];
  await fillOffer(host.page);
  await connectAnd(host.page, "See the terms");
  const agree = await reachSummary(host.page);
  await expect(host.page.getByText(/Keep this tab open until .* by .*\d:\d\d/)).toBeVisible();
  await expect(host.page.getByText("freezes this tab")).toBeHidden();
  await checkScreen(host.page);
  expect(await warnsBeforeClosing(host.page)).toBe(false);
  await agree.click();
  const link = await offersLink(host.page);
  expect(await warnsBeforeClosing(host.page)).toBe(true);

  // The offer stands while its host looks at another screen, and its link leads back to it.
  await host.page.getByRole("link", { name: "Fogbound" }).click();
  await expect(bar(host.page)).toContainText("Your offer stands");
  await host.page.goto(link);
  await expect(button(host.page, "Withdraw the offer")).toBeVisible();

  await guest.page.goto(link);
  await expect(guest.page.getByRole("heading", { level: 1 })).toContainText("0.1 ETH");
  await checkScreen(guest.page);
  await connectAnd(guest.page, "See the terms");
  await reachSummary(guest.page);
  await expect(guest.page.getByText("freezes this tab")).toBeVisible();
  await signAndAgree(guest.page);
  await matchStarted(guest.page);
  await playLeg(guest.page, host.page, "ETR");
  await expect(bar(host.page)).toContainText(/until .*\d:\d\d/);
  await checkScreen(host.page);
  await playLeg(host.page, guest.page, "A");
  expect(await waitForResult(host.page)).toBe("You won");
  await expect(result(host.page)).toContainText("You were paid 0.21 ETH");
  await expectSettled(anvil, host, STAKE);
  await expectSettled(anvil, guest, -STAKE);
  await expect(result(host.page)).toContainText("went back to your wallet");
  for (const { wallet } of [host, guest]) expect(wallet.prompts).toEqual(FIRST_MATCH);

  await button(host.page, "Rematch").click();
  await button(guest.page, "Accept rematch").click();
  await Promise.all([signAndAgree(host.page), signAndAgree(guest.page)]);
  await expect(button(host.page, "Resign")).toBeVisible();
  await resign(host.page);
  expect(await waitForResult(guest.page)).toBe("You won");
  for (const staker of [host, guest]) {
    await expectSettled(anvil, staker, 0n);
    expect(staker.wallet.prompts).toEqual([...FIRST_MATCH, "eth_sendTransaction"]);
    await expect.poll(() => warnsBeforeClosing(staker.page)).toBe(false);
  }

  await host.page.goto("./#/stakes");
  await host.page.reload();
  const history = host.page.getByRole("region", { name: "History" }).getByRole("listitem");
  await expect(history).toHaveText([/^Lost. You got 0.01\sETH/, /^Won. You got 0.21\sETH/]);
  await checkScreen(host.page);
  await history.last().getByRole("link", { name: "Replay" }).click();
  await expect(host.page.getByRole("slider")).toBeVisible();
});

test("a hidden tab with slow timers answers a stale dispute, and a cleared browser finds its match", async ({
  anvil,
  newStaker,
}) => {
  await anvil.deploy("hangman");
  const [host, guest] = [await newStaker(), await newStaker()];
  await noteNotifications(host.page);
  await fillOffer(host.page);
  await takeOffer(guest.page, await sendOffer(host.page));
  await matchStarted(guest.page);
  await hideWord(guest.page, "tree");
  // Had the host no miss, the guest's first one would end the match.
  await guess(host.page, "Z");
  expect(await waitForTurn(host.page)).toBe("guess");
  expect(await wakeLocks(host.page)).toBe(1);

  await guest.page.context().close();
  await hide(host.page);

  // Only the hidden tab can show the state after the word, the guess and its answer.
  const stale = await disputeWithFirstState(anvil, guest.wallet.payments[0]?.to ?? "");
  await expect.poll(async () => numberOf((await rounds(anvil, "Shown")).at(-1))).toBe(stale + 3);
  await expectNotified(host.page, "Dispute");

  // A seat that is rebuilt plays the rest on the chain.
  const cleared = await newStaker(guest.wallet);
  await cleared.page.goto("./#/stakes");
  await connectAnd(cleared.page, "Find my matches");
  await button(cleared.page, "Sign").click();
  await cleared.page.getByRole("link", { name: "Open", exact: true }).click();
  await expect(cleared.page.getByText("The match is in a dispute")).toBeVisible();
  await anvil.skip(CLOCK + RESERVE + 1);
  await expectNotified(host.page, "Your turn");
  expect(numberOf((await rounds(anvil, "RoundOpened")).at(-1))).toBe(stale + 3);

  // The bot stands in, and the rebuilt seat answers its guesses from the word that it has found again.
  const { timestamp } = await anvil.call<{ timestamp: string }>(
    "eth_getBlockByNumber",
    "latest",
    false,
  );
  await anvil.call("evm_mine", Number(timestamp) + CLOCK + RESERVE / 2 - COUNTDOWN);
  await expectNotified(host.page, "The bot plays for you");
  expect(await notifications(host.page)).toContain("The bot is about to move · Hangman");
  await expect(cleared.page.getByText("TREE took them")).toBeVisible();
  expect(await waitForTurn(cleared.page)).toBe("guess");

  await guessAtDearGas(anvil, cleared);

  await show(host.page);
  await expect.poll(() => wakeLocks(host.page)).toBe(2);
  await checkScreen(host.page);
  await button(host.page, "Take over").click();
  await expect(button(host.page, "Take over")).toBeHidden();
  await host.page.getByText("Transactions").click();
  await expect(host.page.getByRole("region", { name: "Pot" })).toContainText(/Answer|Confirm/);
  await resign(host.page);
  expect(await waitForResult(cleared.page)).toBe("You won");
  await expectSettled(anvil, cleared, STAKE);
  await expectSettled(anvil, host, -STAKE);
});
