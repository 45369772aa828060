// Steps that the tests of the page around the boards share.

import type { Locator, Page } from "@playwright/test";
import { expect, expectAccessible, expectFits } from "../support/fixtures.ts";
import { story, yourTurn } from "../support/match.ts";

export function title(page: Page): Locator {
  return page.getByRole("heading", { level: 1 });
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

/** Checks that the screen is accessible, and fits a phone. */
export async function expectSound(page: Page): Promise<void> {
  await expectAccessible(page);
  await expectFits(page);
}

/** Guesses a letter in hangman, and waits for the answer. */
export async function guess(page: Page, letter: string): Promise<void> {
  await yourTurn(page);
  await page.keyboard.press(letter);
  await expect(story(page).nth(-2)).toHaveText(`You guessed ${letter}.`);
}
