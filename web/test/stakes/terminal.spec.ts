// A browser plays for a stake against `fog`: an honest one, one that vanishes, and one that cheats.

import { key, playToEnd, waitForTurn } from "../hangman-moves.ts";
import { expect } from "../support/fixtures.ts";
import { matchStarted, result, waitForResult } from "../support/match.ts";
import { button, connectAnd, signAndAgree, test } from "../support/stakes.ts";
import { startForger } from "./forger.ts";
import {
  BOND,
  bar,
  checkScreen,
  expectSettled,
  fillOffer,
  STAKE,
  sendOffer,
  takeOffer,
} from "./steps.ts";

const CONSENT = ["--yes", "--max-deposit", "0.11ether"];
const HOST = ["host", "hangman", "--role", "setter", "--stake", "0.1ether", "--bot", ...CONSENT];
/** More seconds than a move's clock and a whole reserve. */
const ALL_TIME = 3600;

test("fog's offer is taken from the lobby, and outlasts a crash, a reload and a second tab", async ({
  anvil,
  site,
  newStaker,
  stakingFog,
}) => {
  await anvil.deploy("hangman");
  const host = stakingFog(...HOST, "--name", "Ada", "--relay", site.relay);
  const staker = await newStaker();
  const { page } = staker;
  await page.goto("./#/lobby");
  await expect(page.getByRole("region", { name: "Offers" })).toContainText("0.1 ETH each");
  await page.getByRole("link", { name: "Join Ada" }).click();
  await connectAnd(page, "See the terms");
  await signAndAgree(page);
  expect(await waitForTurn(page)).toBe("guess");

  // The desk's worker is started again by its next question, and the one for stakes at once.
  const restarted = page.waitForEvent("worker");
  const crash = () => void setTimeout(() => reportError(new Error("a crash")));
  for (const worker of page.workers()) await worker.evaluate(crash);
  await restarted;
  await key(page, "E").click();
  await expect(key(page, "E")).toHaveAccessibleName(/right|wrong/);
  expect(await waitForTurn(page)).toBe("guess");

  const other = await page.context().newPage();
  await other.goto("./#/stakes");
  await button(other, "Take over here").click();
  await expect(other.getByRole("region", { name: "Under way" })).toContainText("Your turn");
  await expect(bar(page)).toContainText("Another tab looks after your stakes");
  await other.close();
  expect(await waitForTurn(page)).toBe("guess");

  // The play account loses its gas, and the wallet gives it more.
  const account = staker.wallet.payments[0]?.to ?? "";
  const lost = await anvil.balance(account);
  await anvil.setBalance(account, 0n);
  await button(page, "Add gas").click();
  await expect(page.getByText("short of gas")).toBeHidden();

  // A later visit to any screen takes the match up.
  await page.goto("about:blank");
  await page.goto("./");
  await bar(page).getByRole("link", { name: "Hangman: Your turn" }).click();
  await playToEnd(page);
  const gain = (await waitForResult(page)) === "You won" ? STAKE : -STAKE;
  await expect(result(page)).not.toContainText(/rules|time|resigned/);
  await expectSettled(anvil, staker, gain - lost);
  expect(await host.ended).toBe(0);
});

test("a terminal's false move is challenged, and one that vanishes is slashed", async ({
  anvil,
  site,
  newStaker,
  stakingFog,
}) => {
  await anvil.deploy("hangman");
  const staker = await newStaker();
  const { page } = staker;
  const account = anvil.newAccount();
  const forger = await startForger(anvil, account.address);
  const cheater = anvil.fog(
    account,
    ...HOST,
    "--on-chain",
    "--relay",
    site.relay,
    "--rpc-url",
    forger.url,
  );
  try {
    await takeOffer(page, `./#${await cheater.printed(/fog2\w+(?=\s)/)}`);
    await forger.forged;
  } finally {
    await cheater.stop();
    forger.close();
  }
  await expect(page.getByText("this tab has challenged it")).toBeVisible();
  await checkScreen(page);
  await anvil.skip(ALL_TIME);
  expect(await waitForResult(page)).toBe("You won");
  await expectSettled(anvil, staker, STAKE + BOND);

  await fillOffer(page);
  await page.getByText("More terms").click();
  await page.getByRole("checkbox", { name: "Make every move a transaction" }).check();
  await checkScreen(page);
  const idler = stakingFog(
    "join",
    await sendOffer(page),
    "--json",
    ...CONSENT,
    "--relay",
    site.relay,
  );
  await matchStarted(page);
  await expect(button(page, "Resign")).toBeVisible();
  await idler.stop();
  await anvil.skip(ALL_TIME);
  expect(await waitForResult(page)).toBe("You won");
  await expect(result(page)).toContainText("ran out of time");
  await expectSettled(anvil, staker, 2n * (STAKE + BOND));
});

test("a deposit comes back if its host has gone", async ({
  anvil,
  site,
  newStaker,
  stakingFog,
}) => {
  await anvil.deploy("battleship");
  const host = stakingFog("host", "battleship", "--bot", "--yes", "--relay", site.relay);
  const staker = await newStaker();
  const { page, wallet } = staker;
  wallet.refuses = "eth_sendTransaction";
  await page.goto("./");
  await page
    .getByRole("textbox", { name: "Were you sent" })
    .fill(await host.printed(/fog2\w+(?=\s)/));
  await button(page, "Open").click();
  await connectAnd(page, "See the terms");
  await signAndAgree(page);
  await expect(page.getByRole("alert")).toContainText("You declined");

  // The host goes after the guest has sent the deposit, and before that is mined.
  await anvil.call("evm_setAutomine", false);
  await button(page, /^Pay/).click();
  await expect(page.getByText("Your wallet has sent")).toBeVisible();
  await anvil.call("evm_mine");
  const pending = () => anvil.call("eth_getTransactionCount", wallet.payments[0]?.to, "pending");
  await expect.poll(pending).toBe("0x1");
  await host.stop();
  await anvil.call("evm_setAutomine", true);
  await expect(page.getByRole("progressbar", { name: "the other deposit" })).toBeVisible();
  await button(page, "Cancel").click();
  await expect(page.getByRole("heading", { name: "It is called off" })).toBeVisible();
  await expectSettled(anvil, staker, 0n);
});
