// A match against a bot: reloading it, moving it between tabs, ending it and replaying it.

import { expect, test } from "../support/fixtures.ts";
import { resign, result, startPractice, story, waitForResult, yourTurn } from "../support/match.ts";
import { button, expectSound, guess, title } from "./steps.ts";

test("a match outlasts a reload, a second tab and a crash", async ({ page, context }) => {
  await startPractice(page, "hangman");
  await guess(page, "E");
  const told = await story(page).allInnerTexts();
  await expect(page).toHaveURL(/#\/match\/\w+$/);

  await test.step("a reload", async () => {
    await page.reload();
    await expect(story(page)).toHaveText(told);
  });

  await test.step("a second tab", async () => {
    const second = await context.newPage();
    await second.goto("./");
    await second.getByRole("link", { name: /^Continue Hangman/ }).click();
    await expect(title(second)).toHaveText("Fogbound is open in another tab");
    await button(second, "Play here").click();
    await expect(title(page)).toHaveText("Another tab has taken over");
    await guess(second, "A");

    await button(page, "Take it back").click();
    await expect(title(second)).toHaveText("Another tab has taken over");
    await expect(story(page).nth(-2)).toHaveText("You guessed A.");
    await second.close();
  });

  await test.step("a crash", async () => {
    // The desk's worker crashes with it, and starts again when it is next asked.
    for (const worker of page.workers()) {
      // The page may end the worker before it has answered.
      await worker.evaluate(() => reportError(new Error("out of memory"))).catch(() => undefined);
    }
    await expect(page.getByRole("main")).toContainText("out of memory");
    await button(page, "Try again").click();
    await guess(page, "I");
  });

  await test.step("leaving", async () => {
    await page.getByRole("link", { name: "Fogbound" }).click();
    await expect
      .poll(() => page.evaluate(() => navigator.locks.query()))
      .toMatchObject({ held: [] });
  });
});

test("a match is explained, ended, played again and replayed", async ({ page }) => {
  await startPractice(page, "hangman");
  await guess(page, "E");
  await guess(page, "A");
  await expect(page.locator("body > [aria-live]")).toContainText("You guessed A.");
  const proof = page.getByRole("region", { name: "Just proved" });
  await proof.getByText("Sizes and times").click();
  await expect(proof).toContainText(/1\sproof, [\d,]+\sbytes, [\d,]+\sms, [\d,]+\sgas/);
  await expectSound(page);

  await button(page, "Resign").click();
  await button(page, "Keep playing").click();
  await expect(button(page, "Resign")).toBeFocused();
  await resign(page);
  expect(await waitForResult(page)).toBe("Bot won");
  await expect(result(page).getByRole("heading")).toBeFocused();
  await expect(result(page)).toContainText(/Bot hid the word [A-Z]+/);
  await expectSound(page);

  const finished = page.url();
  await button(page, "Play again").click();
  await expect(page).not.toHaveURL(finished);
  await yourTurn(page);
  await guess(page, "O");

  await page.getByRole("link", { name: "Fogbound" }).click();
  await expect(page.getByRole("link", { name: /^Continue Hangman/ })).toBeVisible();
  await expectSound(page);
  await page.getByRole("link", { name: /^Replay Hangman Lost against Bot/ }).click();
  const controls = page.getByRole("region", { name: "Replay" });
  await button(page, "First round").click();
  await expect(controls).toContainText("Round 0 of 6");
  await expect(story(page)).toHaveCount(0);
  await button(page, "Next round").click();
  await page.keyboard.press("ArrowRight");
  await expect(story(page).last()).toHaveText("You guessed E.");
  await page.getByRole("slider").fill("5");
  await button(page, "Previous round").click();
  await expect(story(page).last()).toHaveText("You guessed A.");
  await expectSound(page);
  await button(page, "Play").click();
  await expect(controls).toContainText("Round 6 of 6");
  await expect(button(page, "Play")).toBeVisible();
});
