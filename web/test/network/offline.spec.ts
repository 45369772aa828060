// The page without a network, on a plain host, and through an upgrade.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { writeServiceWorker } from "../../build/offline.ts";
import { cell, enemyWaters, fire, placeFleet, waitForTurn } from "../battleship-moves.ts";
import { expect } from "../support/fixtures.ts";
import { matchStarted, startPractice, yourTurn } from "../support/match.ts";
import { SITE_FOLDER } from "../support/site.ts";
import { serveStatic } from "./static-host.ts";
import { keptOffline, lookForUpdate, test } from "./steps.ts";

async function shootAt(page: Page, square: string): Promise<void> {
  await waitForTurn(page);
  await fire(page, square);
  await expect(cell(enemyWaters(page), square)).toHaveAccessibleName(/miss|hit/);
}

test("once loaded, bots can be played with no network, through reloads", async ({
  page,
  context,
  network,
}) => {
  await page.goto("./");
  await keptOffline(page);
  expect(network.requests.filter((head) => /^GET \S+\.wasm /.test(head))).toHaveLength(1);
  // Without the browser's own cache, only the service worker can supply a file.
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  network.cut();

  await page.reload();
  await page.getByRole("link", { name: "Play a bot: Battleship" }).click();
  await placeFleet(page);
  await shootAt(page, "A1");
  await page.reload();
  await expect(cell(enemyWaters(page), "A1")).toHaveAccessibleName(/miss|hit/);
  await shootAt(page, "B2");

  await startPractice(page, "hangman");
  await yourTurn(page);
});

test("on a plain host, a whole newer build takes over, but never in mid-game", async ({
  page,
  context,
}, info) => {
  const folder = info.outputPath("site");
  cpSync(SITE_FOLDER, folder, { recursive: true });
  writeFileSync(join(folder, "site.json"), '{"format":1,"relays":[]}');
  const host = await serveStatic(folder);
  const index = join(folder, "index.html");
  const older = readFileSync(index, "utf8");
  const newer = older.replace("<body>", '<body data-build="newer">');
  const markOf = (tab: Page) => tab.locator("body").getAttribute("data-build");

  try {
    await page.goto(`${host.url}#/play/battleship`);
    await placeFleet(page);
    await keptOffline(page);
    await shootAt(page, "A1");
    expect(host.requests.filter((name) => name.endsWith(".wasm"))).toHaveLength(1);

    await test.step("a build that is only half uploaded is refused", async () => {
      writeFileSync(index, newer);
      await writeServiceWorker(folder);
      writeFileSync(index, older);
      expect(await lookForUpdate(page)).toBe("redundant");
    });

    await test.step("a whole one is fetched without its unchanged assets, and waits", async () => {
      host.requests.length = 0;
      writeFileSync(index, newer);
      expect(await lookForUpdate(page)).toBe("installed");
      expect(host.requests.filter((name) => name.startsWith("assets/"))).toEqual([]);

      const secondTab = await context.newPage();
      await secondTab.goto(host.url);
      await page.reload();
      await shootAt(page, "B2");
      expect([await markOf(page), await markOf(secondTab)]).toEqual([null, null]);
      await secondTab.close();
    });

    await test.step("it takes over at the home screen, and has the match", async () => {
      const match = page.url();
      await page.getByRole("link", { name: "Fogbound", exact: true }).click();
      await expect(page.locator("body")).toHaveAttribute("data-build", "newer");
      await page.goto(match);
      await matchStarted(page);
      await expect(cell(enemyWaters(page), "B2")).toHaveAccessibleName(/miss|hit/);
      expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
    });
  } finally {
    host.close();
  }
});

test("the policy in the page itself stops markup, foreign scripts and plain HTTP", async ({
  page,
  site,
  faults,
}) => {
  const host = await serveStatic(SITE_FOLDER);
  try {
    await page.goto(host.url);
    const refusals = await page.evaluate(async (elsewhere) => {
      const attempts = [
        () => document.body.insertAdjacentHTML("beforeend", "<b>text</b>"),
        () => new Worker(`${elsewhere}service-worker.js`),
        // Plain HTTP may reach only 127.0.0.1 and localhost, where a node can run.
        () => fetch(elsewhere.replace("127.0.0.1", "[::ffff:127.0.0.1]"), { mode: "no-cors" }),
      ];
      const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
      return outcomes.map((outcome) => outcome.status === "rejected" && String(outcome.reason));
    }, site.url);
    const expected = [/TrustedHTML/, /TrustedScriptURL/, /Failed to fetch/];
    expect(refusals).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    await expect.poll(() => faults.join()).toContain("connect-src");
    await page.close();
    faults.length = 0;
  } finally {
    host.close();
  }
});
