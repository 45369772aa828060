// Plays battleship through the page, as a visitor does.

import { expect, type Locator, type Page } from "@playwright/test";

const SQUARES: string[] = [..."ABCDEFGHIJ"].flatMap((column) =>
  Array.from({ length: 10 }, (_, row) => `${column}${row + 1}`),
);

export function enemyWaters(page: Page): Locator {
  return page.getByRole("grid", { name: "Enemy waters" });
}

export function ownWaters(page: Page): Locator {
  return page.getByRole("grid", { name: "Your waters" });
}

/** One square of a grid. Its name is the square and its mark, such as "B7, miss". */
export function cell(grid: Locator, square: string): Locator {
  return grid.locator(`[aria-label^="${square},"]`);
}

/** Hands in the fleet as it lies. */
export async function placeFleet(page: Page): Promise<void> {
  await expect(page.getByRole("button", { name: /^Carrier/ })).toBeVisible();
  await page.getByRole("button", { name: "Ready" }).click();
  await expect(enemyWaters(page)).toBeVisible();
}

/** Waits until the player is asked for a shot, and is true, or until the match is over, and is false. */
export async function waitForTurn(page: Page): Promise<boolean> {
  const state = await page.waitForFunction(() => {
    const state = document.querySelector<HTMLElement>(".battleship")?.dataset.state;
    return state !== "waiting" && state;
  });
  return (await state.jsonValue()) === "asked";
}

/** The names of a grid's squares, by square. */
export async function marks(grid: Locator): Promise<Map<string, string>> {
  const names = await grid.evaluate((table) =>
    [...table.querySelectorAll("td")].map((square) => square.ariaLabel ?? ""),
  );
  return new Map(names.map((name) => name.split(", ", 2) as [string, string]));
}

/** Picks an open square: one beside a hit if there is any, and otherwise one of a checkerboard. */
async function aim(page: Page): Promise<string> {
  const known = await marks(enemyWaters(page));
  const isHit = (at: number): boolean => known.get(SQUARES[at] ?? "") === "hit";
  const promise = (at: number): number => {
    const steps = [-10, 10, ...(at % 10 > 0 ? [-1] : []), ...(at % 10 < 9 ? [1] : [])];
    const hits = steps.filter((step) => isHit(at + step));
    const isInLine = hits.some((step) => isHit(at + 2 * step));
    return 4 * Number(isInLine) + 2 * Math.min(hits.length, 1) + ((at + Math.floor(at / 10)) % 2);
  };
  const open = [...SQUARES.entries()].filter(([, square]) => known.get(square) === "open");
  const best = open.sort(([one], [other]) => promise(other) - promise(one))[0];
  if (!best) throw new Error("no square is open");
  return best[1];
}

/** Fires at a square, or at a promising one, and gives its name. It does not wait for the answer. */
export async function fire(page: Page, square?: string): Promise<string> {
  const target = square ?? (await aim(page));
  await cell(enemyWaters(page), target).click();
  await expect(cell(enemyWaters(page), target)).not.toHaveAccessibleName(/open/);
  return target;
}

/** Fires until the match is over. The fleet must be placed. Two pages can play each other at once. */
export async function playToEnd(page: Page): Promise<void> {
  while (await waitForTurn(page)) {
    // Keys are quicker than clicks, for which Playwright waits until the page has stood still.
    await cell(enemyWaters(page), await aim(page)).press("Enter");
  }
}
