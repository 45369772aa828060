// A browser against `fog`.

import { cell, enemyWaters, fire, placeFleet, waitForTurn } from "../battleship-moves.ts";
import { playToEnd } from "../hangman-moves.ts";
import { expect, test } from "../support/fixtures.ts";
import { invite, join, matchStarted, resign, result, spectatorLink } from "../support/match.ts";
import { players } from "./steps.ts";

test("fog joins by a browser's link, and they play hangman to its end", async ({ page, fog }) => {
  const link = await invite(page, "hangman?has_two_legs=false");
  const guest = fog("join", link, "--bot");
  await matchStarted(page);
  await playToEnd(page);
  await expect(result(page)).toBeVisible();
  await expect(result(page)).not.toContainText(/cheat|time|resigned/);
  await guest.printed(/Save the match/);
  expect(await guest.ended).toBe(0);
});

test("a browser joins fog's battleship, and another fog watches by its link", async ({
  page,
  site,
  fog,
}) => {
  const flags = ["--friendly", "--bot", "--name", "Ada", "--relay", site.relay];
  const host = fog("host", "battleship", ...flags);
  await join(page, `${site.url}#${await host.printed(/fog2\w+(?=\s)/)}`, "Ben");
  await matchStarted(page);
  await expect(players(page)).toContainText("Ada");
  await placeFleet(page);
  await waitForTurn(page);
  await fire(page, "G7");
  await expect(cell(enemyWaters(page), "G7")).toHaveAccessibleName(/miss|hit/);

  // Only the key in the link shows where a shot fell.
  const spectator = fog("watch", await spectatorLink(page));
  await spectator.printed(/ at G7/);
  await resign(page);
  await host.printed(/Ben resigned/);
  expect(await Promise.all([host.ended, spectator.ended])).toEqual([0, 0]);
});
