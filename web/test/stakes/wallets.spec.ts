// Wallets that refuse, change, lack ether or sign differently each time. No money is left stranded.

import { Anvil, CHAIN_ID } from "../support/anvil.ts";
import { expect } from "../support/fixtures.ts";
import {
  button,
  connectAnd,
  FAUCET,
  nameChains,
  reachSummary,
  signAndAgree,
  test,
} from "../support/stakes.ts";
import { TestWallet, WALLET_NAME } from "../support/wallet.ts";
import { checkScreen, ETHER, expectSettled, fillOffer, offersLink } from "./steps.ts";

const BASE_SEPOLIA = 84532;

test("a wrong chain, refusals, too little ether and a changed account strand nothing", async ({
  anvil,
  newStaker,
}) => {
  await anvil.deploy("hangman");
  const staker = await newStaker();
  const { page, wallet } = staker;
  const [own, other] = [wallet.account, anvil.newAccount()];
  Object.assign(wallet, { chainId: 1, knowsChain: false, refuses: "personal_sign" });
  await anvil.setBalance(own.address, ETHER / 100n);
  await nameChains(page, anvil, [BASE_SEPOLIA, CHAIN_ID]);
  await fillOffer(page);
  await button(page, `Connect ${WALLET_NAME}`).click();
  await expect(button(page, "Switch to Base Sepolia")).toBeVisible();
  const explorer = `https://sepolia.basescan.org/address/${own.address.toLowerCase()}`;
  await expect(page.getByRole("link", { name: /^0x/ })).toHaveAttribute("href", explorer);
  await page.getByRole("radio", { name: "local anvil" }).check();
  await button(page, "Switch to local anvil").click();
  await button(page, "See the terms").click();
  await button(page, "Sign").click();
  await expect(page.getByRole("alert")).toContainText("You declined");
  await checkScreen(page);

  // A wallet can change without a word, so the page looks again before each request.
  wallet.account = other;
  await button(page, "Sign").click();
  await expect(page.getByText("Your wallet is on another account")).toBeVisible();
  await wallet.changeAccount(own);
  const agree = await reachSummary(page);
  await expect(page.getByRole("alert")).toContainText("too little ether");
  await expect(page.getByRole("link", { name: "a faucet" })).toHaveAttribute("href", FAUCET);
  await expect(agree).toBeHidden();

  await anvil.setBalance(own.address, 10_000n * ETHER);
  wallet.refuses = "eth_sendTransaction";
  await agree.click();
  await expect(page.getByRole("alert")).toContainText("You declined");
  wallet.account = other;
  await button(page, /^Pay/).click();
  await expect(page.getByText("Your wallet is on another account")).toBeVisible();
  await wallet.changeAccount(own);
  await expect(button(page, /^Pay/)).toBeVisible();
  wallet.chainId = 1;
  await button(page, /^Pay/).click();
  await button(page, "Switch to local anvil").click();
  expect([wallet.payments, await anvil.balance(other.address)]).toEqual([[], 10_000n * ETHER]);

  await button(page, /^Pay/).click();
  await button(page, "Withdraw the offer").click();
  await expect(page.getByRole("heading", { name: "It is called off" })).toBeVisible();
  await expectSettled(anvil, staker, 0n);
  expect(wallet.chainId).toBe(CHAIN_ID);
  expect(wallet.prompts).toEqual([
    "eth_requestAccounts",
    "wallet_addEthereumChain",
    "personal_sign",
    "personal_sign",
    "eth_sendTransaction",
    "wallet_switchEthereumChain",
    "eth_sendTransaction",
  ]);
});

test("a wallet that signs differently each time gets an account whose file brings the money back", async ({
  anvil,
  newStaker,
}) => {
  const wallet = Object.assign(new TestWallet(anvil), {
    rdns: "test.unsteady",
    signsDifferently: true,
  });
  const { page } = await newStaker(wallet);
  await fillOffer(page);
  await connectAnd(page, "See the terms");
  await button(page, "Sign").click();
  await button(page, "Sign again").click();
  await expect(button(page, "Save the file")).toBeVisible();
  await expect(button(page, "I have saved it")).toBeHidden();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save the file").click(),
  ]);
  const file = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(file);
  await button(page, "I have saved it").click();

  // This chain has no contracts, so the page offers to deploy them first.
  await expect(page.getByText("Deploy them?")).toBeVisible();
  await signAndAgree(page);
  await expect(page.getByRole("heading", { name: "Before you stake" })).toBeVisible();
  const spent = 10_000n * ETHER - (await wallet.balance());
  await signAndAgree(page);
  await offersLink(page);
  await page.context().close();
  expect(await wallet.balance()).toBeLessThan(10_000n * ETHER - ETHER / 10n);

  const cleared = await newStaker(wallet);
  await cleared.page.goto("./#/stakes");
  await connectAnd(cleared.page, "Find my matches");
  await button(cleared.page, "Sign").click();
  await expect(cleared.page.getByRole("alert")).toContainText("restore that");
  const choosing = cleared.page.waitForEvent("filechooser");
  await button(cleared.page, "Restore a saved account").click();
  await (await choosing).setFiles(file);
  const accounts = cleared.page.getByRole("region", { name: "Play accounts" });
  await expect(accounts).toContainText("went back to your wallet");
  expect(await wallet.balance()).toBeGreaterThan(10_000n * ETHER - spent - ETHER / 1000n);

  // A node of the visitor's own stands in for the site's. This one knows of more money.
  const ownNode = await Anvil.start();
  try {
    await ownNode.setBalance(wallet.payments[0]?.to ?? "", 7n * ETHER);
    await button(cleared.page, "Settings").click();
    await cleared.page.getByText("Nodes for stakes").click();
    const field = cleared.page.getByRole("textbox", { name: "Your own node for local anvil" });
    await field.fill("ftp://node.invalid");
    await field.press("Enter");
    await expect(field).toHaveAccessibleDescription(/https:/);
    await checkScreen(cleared.page);
    await field.fill(ownNode.socketUrl);
    await field.press("Enter");
    await button(cleared.page, "Close").click();
    await expect(accounts).toContainText("7 ETH");
    await button(cleared.page, "Send back now").click();
    await expect(accounts).toContainText(/6.999\sETH went back/);
  } finally {
    await ownNode.stop();
  }
});

test("a visitor without a wallet is told so", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: /^Play for a stake/ }).click();
  await expect(page.getByText("No wallet was found")).toBeVisible();
});
