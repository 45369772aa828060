// Making a laser puzzle, and handing it to another browser and to the terminal.

import type { Page } from "@playwright/test";
import { expect, expectAccessible, expectFits, test } from "../support/fixtures.ts";
import { button, drag, expectSquare, heading, placeAll, square } from "./board.ts";

const TITLE = '<img src=x onerror="alert(1)">: %41 #/';

function choose(page: Page, buffer: Buffer): Promise<void> {
  return page
    .locator("input[type=file]")
    .setInputFiles({ name: "puzzle.txt", mimeType: "text/plain", buffer });
}

test("a draft outlasts a reload, and its link opens elsewhere", async ({
  page,
  newVisitor,
  fog,
}) => {
  await page.goto("./#/lasers/editor");
  const verdict = page.getByRole("region", { name: "Verdict" });
  await drag(page, square(page, "E2"), heading(page, "Puzzle editor"));
  await expect(verdict).toContainText("The board has no target");
  await page.getByRole("radio", { name: "red" }).check();
  await button(page, "target").click();
  await square(page, "C6").click();
  await expect(verdict).toContainText("It cannot be solved");
  await page.getByText("Filters: 0").click();
  await button(page, "More red filters").click();
  await expect(verdict).toContainText("It can be solved with 2 pieces");
  await button(page, "More columns").click();
  await page.getByLabel("Title").fill("ü".repeat(33));
  await expect(verdict).toContainText("A title is at most 64 bytes");
  await page.getByLabel("Title").fill(TITLE);
  await expect(verdict).toContainText("It can be solved");

  await page.reload();
  await expectSquare(page, "H6, empty");
  await expect(page.getByLabel("Title")).toHaveValue(TITLE);
  await expectAccessible(page);
  await expectFits(page);
  await page.getByRole("link", { name: "Test play" }).click();
  await expect(button(page, "red filter, 1 left")).toBeVisible();
  await page.getByRole("link", { name: "Edit" }).click();
  await button(page, "Share").click();
  const link = await page.getByLabel("Link to the puzzle").inputValue();
  await fog("lasers", "check", link).printed(/with 1 mirror, 1 red filter[\s\S]*It can be solved/);

  const friend = await newVisitor();
  await friend.goto(link.slice(0, -5));
  await expect(friend.getByText("cut short or mistyped")).toBeVisible();
  await friend.goto(link);
  await expect(heading(friend, TITLE)).toBeVisible();
  await expectFits(friend);
  await placeAll(friend, "red filter B5, mirror C5 sw");
  await expect(heading(friend, "Solved!")).toBeVisible();
});

test("files are opened as people save them, and saved as the terminal reads them", async ({
  page,
  fog,
}) => {
  await page.goto("./#/lasers/editor");
  await choose(page, Buffer.from("pieces: 1 mirror\nboard:\nSr-e Q Tr\n"));
  await expect(page.getByRole("alert")).toContainText('Line 3: at B1, "Q" is no piece');
  await choose(page, Buffer.alloc(1 << 20));
  await expect(page.getByRole("alert")).toContainText("at most 64 KiB");

  const fromNotepad = "\uFEFFTitle: Café\r\nPieces: 1 Mirror\r\nBoard:\r\n.\tTg\r\nsg-E\t.\r\n";
  await choose(page, Buffer.from(fromNotepad, "utf16le"));
  await expectSquare(page, "A2, your green source facing east");
  const saving = page.waitForEvent("download");
  await button(page, "Download").click();
  const check = fog("lasers", "check", await (await saving).path());
  await check.printed(/Café, with 1 mirror[\s\S]*mirror B2 nw/);

  await button(page, "Undo").click();
  await expectSquare(page, "A5, your white source");
});

test("a stored draft that is no draft gives way to a new one", async ({ page }) => {
  const junk = '{"format":1,"value":{"width":99}}';
  await page.addInitScript((text) => localStorage.setItem("fogbound.lasers-draft", text), junk);
  await page.goto("./#/lasers/editor");
  await expectSquare(page, "A5, your white source");
});
