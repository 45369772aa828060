// Progress in laser puzzles outlasts a reload and a second tab, and the visitor is told when it cannot.

import { expect, test } from "../support/fixtures.ts";
import { expectSquare, heading, placeAll, square } from "./board.ts";

const KEY = "fogbound.lasers";

test("a reload and a second tab lose nothing", async ({ page, context }) => {
  await page.goto("./#/lasers/2");
  await expect(heading(page, "Round the wall")).toBeVisible();
  const other = await context.newPage();
  await other.goto("./#/lasers/1");
  await placeAll(other, "mirror D3 nw");
  await expect(heading(other, "Solved!")).toBeVisible();
  await other.close();

  await square(page, "B3").click();
  await expectSquare(page, "B3, your mirror");
  await page.reload();
  await expectSquare(page, "B3, your mirror");
  await expect(page.getByRole("link", { name: "1, First light, solved" })).toBeVisible();
  await page.goto("./#/");
  await page.goto("./#/lasers");
  await expectSquare(page, "B3, your mirror");
});

test("progress that cannot be read is left alone, and play goes on", async ({ page }) => {
  await page.goto("./#/");
  for (const [stored, cause] of [
    ['{"format":2}', "needs a newer release"],
    ["{junk", "it is damaged"],
  ] as const) {
    await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, stored] as const);
    await page.goto("./#/lasers/2");
    await expect(page.getByRole("alert")).toContainText(cause);
    await square(page, "B3").click();
    await expectSquare(page, "B3, your mirror");
    expect(await page.evaluate((key) => localStorage.getItem(key), KEY)).toBe(stored);
    await page.goto("./#/");
  }
});

test("full storage is told", async ({ page }) => {
  await page.goto("./#/lasers/2");
  await expect(heading(page, "Round the wall")).toBeVisible();
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await square(page, "B3").click();
  await expectSquare(page, "B3, your mirror");
  await expect(page.getByRole("alert")).toContainText("Your progress is not saved");
});
