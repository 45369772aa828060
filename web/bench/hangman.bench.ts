// How quickly hangman starts, and how long a guess takes against the bot.

import type { Page } from "@playwright/test";
import { bench, repeat, report } from "./fixtures.ts";
import { shown } from "./stopwatch.ts";

const ASKED = ".hangman[data-state=guess]";
const WAITING = ".hangman[data-state=waiting]";
/** The word of this day is GARLIC, so these letters neither find it nor lose the match. */
const DAY = "2027-01-01";
const LETTERS = "aeglrtio";

/** The time from typing a letter until the next guess is asked for. */
async function timeGuess(page: Page, letter: string): Promise<number> {
  const nextTurn = shown(page, WAITING).then(() => shown(page, ASKED));
  const start = await page.evaluate(() => performance.timeOrigin + performance.now());
  await page.keyboard.press(letter);
  return (await nextTurn) - start;
}

bench("hangman", async ({ visit }) => {
  await visit(async (page) => {
    await page.goto(`./#/play/daily-word?day=${DAY}`);
    const opened = await page.evaluate(() => performance.timeOrigin);
    report("Opening the daily word to its first guess", [(await shown(page, ASKED)) - opened]);
    const letters = [...LETTERS];
    const guess = (): Promise<number> => timeGuess(page, letters.shift() ?? "");
    report("A letter to the bot's answer", await repeat(LETTERS.length, guess));
  });
});
