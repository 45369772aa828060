// The screens with large text, and on a phone that lies on its side.

import { key } from "../hangman-moves.ts";
import { expect, expectFits, test } from "../support/fixtures.ts";
import { board, startPractice, yourTurn } from "../support/match.ts";
import { button } from "./steps.ts";

test("text of twice the size fits a phone", async ({ page }) => {
  await page.goto("./");
  await page.evaluate(() => document.documentElement.style.setProperty("font-size", "200%"));
  await expectFits(page);

  const lastParts = {
    "play/battleship": "Ready",
    "play/world": "Walk right",
    "lasers/1": "Reset",
  };
  for (const [place, name] of Object.entries(lastParts)) {
    await page.goto(`./#/${place}`);
    await expect(button(page, name)).toBeVisible();
    await expectFits(page);
  }
});

test("a phone on its side shows hangman's word and keys together", async ({ page }) => {
  await page.setViewportSize({ width: 740, height: 360 });
  await startPractice(page, "hangman");
  await yourTurn(page);
  for (const part of [board(page).getByRole("img"), key(page, "M"), page.getByText("6 lives")]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
});
