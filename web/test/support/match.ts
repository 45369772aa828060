// Steps that many tests take in the page around the boards.

import { expect, type Locator, type Page } from "@playwright/test";

/** The region in which a game's screen is drawn. */
export function board(page: Page): Locator {
  return page.getByRole("region", { name: "Board", exact: true });
}

/** The list of what has happened, which holds the last five lines, the newest last. */
export function story(page: Page): Locator {
  return page.getByRole("region", { name: "Story" }).getByRole("listitem");
}

/** Waits until a match is stored, and its players are shown. */
export async function matchStarted(page: Page): Promise<void> {
  await expect(page.getByRole("list", { name: "Players" })).toBeVisible();
}

/** Starts a match against bots. `game` is a route's end, such as "hangman" or "world?moves=20". */
export async function startPractice(page: Page, game: string): Promise<void> {
  await page.goto(`./#/play/${game}`);
  await matchStarted(page);
}

/** Waits until the player has a choice to make. */
export async function yourTurn(page: Page): Promise<void> {
  await expect(page).toHaveTitle(/^Your turn/);
}

/** Offers a friendly match, and gives its link. The query `listed=true` puts it in the lobby. */
export async function invite(page: Page, game: string): Promise<string> {
  await page.goto(`./#/invite/${game}`);
  return page.getByRole("textbox", { name: "Invitation link" }).inputValue();
}

/** Opens an invitation's link, and takes a seat under this name. */
export async function join(page: Page, link: string, name = ""): Promise<void> {
  await page.goto(link);
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.getByRole("button", { name: /^Join/ }).click();
}

/** Gives the link with which others watch this friendly match. */
export async function spectatorLink(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Spectators" }).click();
  const link = await page.getByRole("textbox", { name: "Spectator link" }).inputValue();
  await page.getByRole("button", { name: "Close" }).click();
  return link;
}

/** The card that ends a player's match. Its heading is "You won", "Bot won" or the like. */
export function result(page: Page): Locator {
  return page.getByRole("region", { name: "Result" });
}

/** Waits for the end of the match, and gives the result's heading. */
export async function waitForResult(page: Page): Promise<string> {
  const heading = await result(page).getByRole("heading").innerText();
  // Names stand between invisible marks that keep their direction of writing to themselves.
  return heading.replace(/[\u2068\u2069]/g, "");
}

export async function resign(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Resign" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await expect(result(page)).toBeVisible();
}
