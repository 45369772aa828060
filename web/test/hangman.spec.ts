// Hangman's screens: the daily word, and both roles over two legs against the bot.

import type { Page } from "@playwright/test";
import { key, playToEnd, waitForTurn } from "./hangman-moves.ts";
import { expect, expectAccessible, expectFits, PHONE, test } from "./support/fixtures.ts";
import { board, result, waitForResult } from "./support/match.ts";

function tiles(page: Page) {
  return board(page).getByRole("img");
}

test("the daily word is found by keys, clicks and a whole word", async ({ page }) => {
  // That day's word is GARLIC.
  await page.goto("./#/play/daily-word?day=2027-01-01");
  expect(await waitForTurn(page)).toBe("guess");

  await test.step("letters that are typed at once are all played, without their accents", async () => {
    await page.keyboard.type("ae");
    await page.locator("body").dispatchEvent("keydown", { key: "ç" });
    await expect(tiles(page)).toHaveAccessibleName("6 letters: blank, A, blank, blank, blank, C");
    await expect(page.locator("body > [aria-live]")).toContainText(
      "Yes: blank, A, blank, blank, blank, C",
    );
    await expect(key(page, "A")).toHaveAccessibleName("A, right");
    await expect(key(page, "E")).toHaveAccessibleName("E, wrong");
    await expect(
      page.getByText("Your opponent proved that their word has C in place 6"),
    ).toBeVisible();
  });

  await test.step("a letter that is typed over the rules is no guess", async () => {
    await page.getByRole("button", { name: "Rules" }).click();
    await expect(page.getByRole("dialog")).toContainText("One player hides a word");
    for (const name of ["z", "Escape"]) await page.keyboard.press(name);
    await expect(key(page, "Z")).toHaveAccessibleName("Z");
  });

  await test.step("the on-screen keyboard takes clicks and arrow keys", async () => {
    await key(page, "T").click();
    for (const name of ["ArrowDown", "Enter"]) await page.keyboard.press(name);
    await expect(key(page, "G")).toHaveAccessibleName("G, right");
    await expect(board(page)).toContainText("4 lives left");
    await expect(page.locator(".drawing .stroke")).toHaveCount(2);
    await expectAccessible(page);
  });

  await test.step("a word that cannot be right is refused, and a wrong one costs a life", async () => {
    const field = page.getByRole("textbox", { name: "The whole word" });
    await page.getByRole("button", { name: "Guess the whole word" }).click();
    await field.fill("gale");
    await field.press("Enter");
    await expect(field).toHaveAccessibleDescription("The word has 6 letters, not 4.");
    await field.fill("garden");
    await field.press("Enter");
    await expect(page.getByRole("list", { name: "Wrong words" })).toHaveText("garden");
    await page.getByRole("button", { name: "Guess the whole word" }).click();
    await field.fill("Garlic");
    await field.press("Enter");
  });

  expect(await waitForResult(page)).toMatch(/won|found/i);
  await expect(result(page)).toContainText("Found with 3 of 6 lives left");
  await expect(tiles(page)).toHaveAccessibleName(/G, A, R, L, I, C$/);

  await test.step("the word's link leads back to the result, whose squares are drawn", async () => {
    await page.goto("./#/");
    await page.goto("./#/play/daily-word?day=2027-01-01");
    await expect(result(page).getByRole("img")).toHaveAccessibleName(
      "Guesses: right, wrong, right, wrong, right, wrong, right",
    );
    await expectAccessible(page);
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a word is checked and hidden, and the roles are swapped for a second", async ({ page }) => {
    await page.goto("./#/play/hangman?sets_first=true&has_two_legs=true&level=hard");
    const field = page.getByRole("textbox", { name: "Your word" });
    const hide = page.getByRole("button", { name: "Hide this word" });

    await test.step("a bad word is refused with the reason", async () => {
      await field.fill("ox");
      await expect(field).toHaveAccessibleDescription("A word has 3 to 16 letters.");
      await field.fill("r2d2");
      await expect(field).toHaveAccessibleDescription("Only the letters A to Z can be played.");
      await field.fill("qzxv");
      await hide.tap();
      await expect(field).toHaveAttribute("aria-invalid", "true");
      await expect(field).toHaveAccessibleDescription("QZXV is not in the dictionary.");
      await expectAccessible(page);
      await expectFits(page);
    });

    await test.step("a word can be suggested, and accents are folded", async () => {
      await page.getByRole("button", { name: "Suggest a word" }).tap();
      await expect(field).toHaveAccessibleDescription(/^[A-Z]{5,9} can be played\.$/);
      await field.fill(" Misunderständing ");
      await expect(field).toHaveAccessibleDescription("MISUNDERSTANDING can be played.");
      await hide.tap();
      await expect(tiles(page)).toHaveAccessibleName(/^The word is MISUNDERSTANDING\. 16 letters/);
      await expectFits(page);
    });

    // The hard bot needs no wrong guess for so long a word, which leaves the second guesser one life.
    expect(await waitForTurn(page)).toBe("guess");
    await expect(board(page)).toContainText("MISUNDERSTANDING took them no wrong guesses.");
    await expect(board(page)).toContainText("1 life left");
    await key(page, "Q").tap();
    await playToEnd(page);
    await expect(page.locator(".drawing .stroke")).toHaveCount(6);
    expect(await waitForResult(page)).toBe("Bot won");
    await expect(tiles(page)).toHaveAccessibleName(/^The word is [A-Z]+\./);
  });
});
