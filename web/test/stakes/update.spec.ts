// A match for a stake under the service worker, which notifies and brings newer builds.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { writeServiceWorker } from "../../build/offline.ts";
import { serveStatic } from "../network/static-host.ts";
import { keptOffline, lookForUpdate } from "../network/steps.ts";
import { CHAIN_ID } from "../support/anvil.ts";
import { expect } from "../support/fixtures.ts";
import { resign } from "../support/match.ts";
import { button, connectAnd, signAndAgree, test } from "../support/stakes.ts";
import { TestWallet } from "../support/wallet.ts";
import { hide, show } from "./background.ts";
import { bar, offersLink } from "./steps.ts";

function shownNotifications(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    return (await registration.getNotifications()).map(({ title }) => title);
  });
}

test("a turn is notified, and a newer build waits while the match runs", async ({
  anvil,
  site,
  siteFolder,
  newStaker,
  stakingFog,
}) => {
  await anvil.deploy("hangman");
  // This is the one test whose match goes through a node's WebSocket.
  const chains = [{ id: CHAIN_ID, nodes: [anvil.socketUrl] }];
  const settings = JSON.stringify({ format: 1, relays: [site.relay], chains });
  writeFileSync(join(siteFolder, "site.json"), settings);
  const host = await serveStatic(siteFolder);
  const wallet = Object.assign(new TestWallet(anvil), { rdns: "test.unknown" });
  const { page } = await newStaker(wallet, {
    serviceWorkers: "allow",
    permissions: ["notifications"],
  });

  try {
    await page.goto(`${host.url}#/stakes/new/hangman`);
    await keptOffline(page);
    // Only a page that a service worker has served looks for a newer build.
    await page.reload();
    await connectAnd(page, "See the terms");
    await button(page, "Sign").click();
    await button(page, "Save a file instead").click();
    await button(page, "Save the file").click();
    await button(page, "I have saved it").click();
    await signAndAgree(page);
    const link = await offersLink(page);
    expect(wallet.prompts).toEqual(["eth_requestAccounts", "personal_sign", "eth_sendTransaction"]);

    await hide(page);
    stakingFog("join", link, "--bot", "--yes", "--max-deposit", "1ether", "--relay", site.relay);
    await expect.poll(() => shownNotifications(page)).toContain("Your turn · Hangman");
    await show(page);

    const index = join(siteFolder, "index.html");
    writeFileSync(
      index,
      readFileSync(index, "utf8").replace("<body>", '<body data-build="newer">'),
    );
    await writeServiceWorker(siteFolder);
    expect(await lookForUpdate(page)).toBe("installed");
    await page.getByRole("link", { name: "Fogbound", exact: true }).click();
    await bar(page).getByRole("link", { name: "Hangman: Your turn" }).click();
    await resign(page);
    await expect(page.getByText("went back to your wallet")).toBeVisible();
    expect(await lookForUpdate(page)).toBe("installed");
    await expect(page.locator("body")).not.toHaveAttribute("data-build");
  } finally {
    host.close();
  }
});
