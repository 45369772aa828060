// Solving laser puzzles by mouse, finger and keyboard.

import { expect, expectAccessible, expectFits, PHONE, test } from "../support/fixtures.ts";
import {
  button,
  carry,
  drag,
  dragByFinger,
  expectSquare,
  heading,
  placeAll,
  square,
} from "./board.ts";

test("pieces are dragged, the beams follow, and the contract accepts the solution", async ({
  page,
}) => {
  await page.goto("./#/lasers/8");
  await carry(page, button(page, "prism, 1 left"), square(page, "C3"));
  await expect(page.getByText("2 of 3 targets lit", { exact: true })).toBeVisible();
  await expectSquare(page, "C3, empty");
  await page.mouse.up();
  await expectSquare(page, "E1, green target, lit");

  await drag(page, button(page, "mirror, 1 left"), square(page, "F5"));
  await expect(page.getByRole("main")).toContainText("F5 holds a fixed piece");
  await drag(page, button(page, "mirror, 1 left"), square(page, "B1"));
  await expectSquare(page, "B1, your mirror");
  await drag(page, square(page, "B1"), square(page, "C3"));
  await expectSquare(page, "B1, your prism");
  await button(page, "Undo").click();
  await expectSquare(page, "C3, your prism");
  await drag(page, square(page, "B1"), heading(page, "Rainbow"));
  await expectSquare(page, "B1, empty");
  await button(page, "Reset").click();
  await expectSquare(page, "C3, empty");
  await button(page, "Undo").click();
  await expectSquare(page, "C3, your prism");
  await expectAccessible(page);

  await drag(page, button(page, "mirror, 1 left"), square(page, "F3"));
  await expect(heading(page, "Solved!")).toBeFocused();
  await expect(page.getByText("the puzzle's contract checked it")).toBeVisible();
  await page.getByText("Size and time").click();
  await expect(page.getByText(/^3\d\d,\d\d\d gas/)).toBeVisible();
  await expectAccessible(page);
  await expectFits(page);
  await page.getByRole("link", { name: "Next: Confluence" }).click();
  await expect(heading(page, "Confluence")).toBeFocused();
  await expect(page.getByRole("link", { name: "8, Rainbow, solved" })).toBeVisible();
});

test("the keyboard alone solves the first puzzle, and a screen reader hears how", async ({
  page,
}) => {
  await page.goto("./#/lasers");
  await expect(heading(page, "First light")).toBeFocused();
  await expectSquare(page, "A1, empty");
  const keys = ["Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight"];
  for (const key of keys) await page.keyboard.press(key);
  await expect(square(page, "B3")).toBeFocused();
  await expectSquare(page, "B3, empty, red light from the west");
  for (const key of ["Enter", "Shift+T"]) await page.keyboard.press(key);
  await expectSquare(page, "B3, your mirror facing south,");
  for (const key of ["Delete", "End", "ArrowLeft", "Enter", "t", "t"])
    await page.keyboard.press(key);
  await expect(
    page.locator("[aria-live]", { hasText: "1 of 1 target lit. D1, red target, lit." }),
  ).toBeAttached();
  await expect(heading(page, "Solved!")).toBeFocused();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(heading(page, "Round the wall")).toBeFocused();
});

test("the daily puzzle is the terminal's", async ({ page, fog }) => {
  await page.goto("./#/lasers/daily");
  const title = await heading(page, /^Daily puzzle of/).innerText();
  const check = fog("lasers", "check", title.slice(-10));
  await placeAll(page, await check.printed(/(?<=The fewest pieces: ).*(?=\n)/));
  await expect(heading(page, "Solved!")).toBeVisible();
  await page.getByRole("link", { name: "All puzzles" }).click();
  await expect(page.getByText("1 daily puzzle (1 day in a row)")).toBeVisible();
  await expectAccessible(page);
  await expectFits(page);
  await page.getByRole("link", { name: "Easy" }).click();
  await expect(heading(page, /^Easy no\. \d+$/)).toBeVisible();
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a finger drags, taps and turns", async ({ page }) => {
    await page.goto("./#/lasers/1");
    await dragByFinger(page, button(page, "mirror, 1 left"), square(page, "B3"));
    await expectSquare(page, "B3, your mirror facing south-west");
    await dragByFinger(page, square(page, "B3"), square(page, "C3"));
    await expectSquare(page, "C3, your mirror");
    await square(page, "D3").tap();
    await expectSquare(page, "D3, your mirror");
    await square(page, "D3").tap();
    await button(page, "Turn right").tap();
    await expect(heading(page, "Solved!")).toBeVisible();
  });

  test("the largest board fits, with its pieces and buttons", async ({ page }) => {
    await page.goto("./#/lasers/16");
    await expect(square(page, "L12")).toBeInViewport({ ratio: 1 });
    await expect(button(page, "Reset")).toBeInViewport({ ratio: 1 });
    await expectFits(page);
  });
});
