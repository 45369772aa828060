// What the tests across the network share.

import type { Locator, Page } from "@playwright/test";
import { cell, ownWaters, placeFleet, waitForTurn } from "../battleship-moves.ts";
import { test as base, expect } from "../support/fixtures.ts";
import { matchStarted } from "../support/match.ts";
import { Network } from "./network.ts";

/** Tests whose pages reach the site through a network that can be cut. */
export const test = base.extend<{ network: Network }>({
  network: async ({ site }, use) => {
    const network = await Network.before(site.url);
    await use(network);
    network.close();
  },
  baseURL: ({ network }, use) => use(network.url),
});

export function players(page: Page): Locator {
  return page.getByRole("list", { name: "Players" });
}

/** Places both fleets, and gives the two pages in the order in which they fire. */
export async function placeFleets(one: Page, other: Page): Promise<[Page, Page]> {
  for (const page of [one, other]) {
    await matchStarted(page);
    await placeFleet(page);
  }
  const asked = async (): Promise<Page | undefined> => {
    for (const page of [one, other]) {
      if (await page.locator(".battleship[data-state=asked]").isVisible()) return page;
    }
    return undefined;
  };
  await expect.poll(async () => (await asked()) !== undefined).toBe(true);
  return (await asked()) === one ? [one, other] : [other, one];
}

/** Waits until the opponent's shot at this square is shown, and the player is asked for the next. */
export async function expectShotAt(page: Page, square: string): Promise<void> {
  await expect(cell(ownWaters(page), square)).toHaveAccessibleName(/miss|hit/);
  expect(await waitForTurn(page)).toBe(true);
}

/** Waits until the service worker has the whole build, and serves this page. */
export async function keptOffline(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

/** Makes the browser look for a newer build, and gives how far that one came. */
export function lookForUpdate(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === "installing") {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    }
    return worker?.state ?? "none";
  });
}
