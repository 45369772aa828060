// How the laser tests find things on a board, and move pieces.

import type { Locator, Page } from "@playwright/test";
import { expect } from "../support/fixtures.ts";

export function square(page: Page, name: string): Locator {
  return page.getByRole("gridcell", { name: new RegExp(`^${name},`) });
}

export function button(page: Page, name: string | RegExp): Locator {
  return page.getByRole("button", { name, exact: true });
}

export function heading(page: Page, name: string | RegExp): Locator {
  return page.getByRole("heading", { name, exact: true });
}

/** Waits until a square's description starts with these words, such as `C3, empty`. */
export async function expectSquare(page: Page, words: string): Promise<void> {
  await expect(page.getByRole("gridcell", { name: new RegExp(`^${words}`) })).toBeVisible();
}

export async function middleOf(element: Locator): Promise<{ x: number; y: number }> {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not shown`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Carries a piece with the mouse, and keeps the button down. */
export async function carry(page: Page, from: Locator, to: Locator): Promise<void> {
  await from.hover();
  await page.mouse.down();
  const { x, y } = await middleOf(to);
  await page.mouse.move(x, y, { steps: 2 });
}

export async function drag(page: Page, from: Locator, to: Locator): Promise<void> {
  await carry(page, from, to);
  await page.mouse.up();
}

export async function dragByFinger(page: Page, from: Locator, to: Locator): Promise<void> {
  const start = await middleOf(from);
  const end = await middleOf(to);
  const halfway = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
  for (const point of [halfway, end]) {
    await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
  }
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Makes the pieces of a list such as `mirror C3 ne, red filter D1` stand so, by clicks. */
export async function placeAll(page: Page, placements: string): Promise<void> {
  const compass = [
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
  ];
  const short = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
  for (const placement of placements.split(", ")) {
    const [, piece, name = "", facing] = /^(.+) ([A-L]\d+)(?: (\w+))?$/.exec(placement) ?? [];
    await button(page, new RegExp(`^${piece},`)).click();
    await square(page, name).click();
    await expectSquare(page, `${name}, your ${piece}`);
    if (!facing) continue;
    const words = (await square(page, name).getAttribute("aria-label")) ?? "";
    const faces = compass.indexOf(/facing ([\w-]+)/.exec(words)?.[1] ?? "");
    const turns = (short.indexOf(facing) - faces + 8) % 8;
    for (let turn = 0; turn < turns; turn++) await page.keyboard.press("t");
  }
}
