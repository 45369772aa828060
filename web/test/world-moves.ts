// Plays the hidden world through the page, as a visitor does.

import type { Locator, Page } from "@playwright/test";

/** What the page waits for. */
export type Turn = "asked" | "over";

/** The map. Its name tells where the explorer is, and the room's doors. */
export function map(page: Page): Locator {
  return page.getByRole("img", { name: /^Map\./ });
}

/** Waits until the player is asked for a move, or the match is over. */
export async function waitForTurn(page: Page): Promise<Turn> {
  const stateUnlessWaiting = () => {
    const state = document.querySelector<HTMLElement>(".world")?.dataset.state;
    return state !== "waiting" && state;
  };
  // Polling in every frame would keep the page drawing, and take time from the prover.
  const state = await page.waitForFunction(stateUnlessWaiting, null, { polling: 25 });
  return (await state.jsonValue()) as Turn;
}

/**
 * Walks through one of the room's doors, and does not wait for the next room. Every room has a door
 * until the dungeon shifts, so it stays only after that. `count` picks among the doors.
 */
export async function takeStep(page: Page, count = 0): Promise<void> {
  const doors = await page.getByRole("button", { name: /^Walk /, disabled: false }).all();
  await (doors[count % doors.length] ?? page.getByRole("button", { name: "Stay" })).click();
}

/** Walks until the match is over. Two pages can play each other at once. */
export async function playToEnd(page: Page): Promise<void> {
  for (let count = 0; (await waitForTurn(page)) === "asked"; count++) await takeStep(page, count);
}
