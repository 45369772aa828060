// Plays hangman through the page, as a visitor does.

import { expect, type Locator, type Page } from "@playwright/test";

const COMMON_FIRST = "ESIARNTOLCDUGPMHBYFVKWZXQJ";

/** What the page waits for. */
export type Turn = "word" | "guess" | "over";

/** A key of the on-screen keyboard. Its name is the letter, and then how it did, such as "E, right". */
export function key(page: Page, letter: string): Locator {
  return page.getByRole("button", { name: new RegExp(`^${letter}(,|$)`) });
}

/** Waits until the player is asked for a word or a guess, or the match is over. */
export async function waitForTurn(page: Page): Promise<Turn> {
  const state = await page.waitForFunction(() => {
    const state = document.querySelector<HTMLElement>(".hangman")?.dataset.state;
    return state !== "waiting" && state;
  });
  return (await state.jsonValue()) as Turn;
}

export async function hideWord(page: Page, word: string): Promise<void> {
  const field = page.getByRole("textbox", { name: "Your word" });
  await field.fill(word);
  await page.getByRole("button", { name: "Hide this word" }).click();
  await expect(field).toBeHidden();
}

/** Guesses the commonest letter that is left. It does not wait for the answer. */
export async function guessLetter(page: Page): Promise<void> {
  const untried = await page.getByRole("button", { name: /^[A-Z]$/ }).allTextContents();
  const letter = [...COMMON_FIRST].find((common) => untried.includes(common));
  if (!letter) throw new Error("no letter is left");
  await key(page, letter).click();
}

/** Plays whichever role the player has, until the match is over. Two pages can play each other at once. */
export async function playToEnd(page: Page, word = "lantern"): Promise<void> {
  for (let turn = await waitForTurn(page); turn !== "over"; turn = await waitForTurn(page)) {
    await (turn === "word" ? hideWord(page, word) : guessLetter(page));
  }
}
