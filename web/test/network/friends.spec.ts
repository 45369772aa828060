// Browsers that play each other.

import type { Page } from "@playwright/test";
import { cell, enemyWaters, fire, marks, ownWaters, waitForTurn } from "../battleship-moves.ts";
import { expect } from "../support/fixtures.ts";
import {
  invite,
  join,
  matchStarted,
  resign,
  result,
  spectatorLink,
  waitForResult,
} from "../support/match.ts";
import { playToEnd as raceToEnd } from "../world-moves.ts";
import { expectShotAt, placeFleets, players, test } from "./steps.ts";

const HOSTILE_NAME = "<img src=x>";
/** At the table, the engine leaves out of a name all but letters, digits and a few marks. */
const NAME_AT_TABLE = "img srcx";

/** The squares of a player's own waters that have this mark. */
async function ownSquares(page: Page, mark: string): Promise<string[]> {
  const all = [...(await marks(ownWaters(page)))];
  return all.filter(([, shown]) => shown === mark).map(([square]) => square);
}

/** Fires at these squares in turn, until they or the match are at an end. */
async function fireAt(page: Page, squares: string[]): Promise<void> {
  for (const square of squares) {
    if (await waitForTurn(page)) await cell(enemyWaters(page), square).press("Enter");
  }
}

test("friends play battleship by a link, with a spectator, talk, a rematch and a replay", async ({
  page: host,
  newVisitor,
  network,
}) => {
  const [guest, spectator] = [await newVisitor(), await newVisitor()];
  const link = await invite(host, "battleship?fleet=ladder");
  await host.getByRole("textbox", { name: "Your name" }).fill("Ada");
  await join(guest, link, HOSTILE_NAME);
  const [first, second] = await placeFleets(host, guest);

  await expect(players(guest)).toContainText("Ada");
  await guest.getByRole("button", { name: "Good luck!" }).click();
  const talk = host.getByRole("region", { name: "Table talk" });
  await expect(talk).toContainText(/img srcx.?: Good luck!/);

  await expectShotAt(second, await fire(first, "C3"));
  await fire(second, "D4");
  await expectShotAt(first, "D4");
  const watchLink = await spectatorLink(host);
  await spectator.goto(watchLink);
  await expect(spectator.getByRole("gridcell", { name: /^C3, (miss|hit)/ })).toBeVisible();
  await expect(players(spectator)).toContainText(NAME_AT_TABLE);

  // The test sees both screens, so it can keep the match short: one player hits, and the other misses.
  const [ships, water] = [await ownSquares(second, "ship"), await ownSquares(first, "open")];
  await Promise.all([fireAt(first, ships), fireAt(second, water.slice(0, ships.length))]);
  expect(await waitForResult(first)).toBe("You won");
  expect(await waitForResult(second)).toMatch(/^(Ada|img srcx) won$/);
  await expect(spectator.getByRole("region", { name: "Replay" })).toBeVisible();
  await spectator.close();

  const finalMarks = await marks(enemyWaters(host));
  const replay = await result(host).getByRole("link", { name: "Replay" }).getAttribute("href");
  await host.getByRole("button", { name: "Rematch" }).click();
  await guest.getByRole("button", { name: "Accept rematch" }).click();
  await expect(result(host)).toBeHidden();
  await expect(result(guest)).toBeHidden();
  const [firstAgain] = await placeFleets(host, guest);
  expect(firstAgain === second, "the other player fires first").toBe(true);
  await resign(guest);
  expect(await waitForResult(host)).toBe("You won");

  await host.goto(`./${replay}`);
  await host.getByRole("button", { name: "Last round" }).click();
  const shots = (all: Map<string, string>) =>
    [...all].filter(([, mark]) => /miss|hit|sunk/.test(mark));
  await expect.poll(async () => shots(await marks(enemyWaters(host)))).toEqual(shots(finalMarks));
  await host.getByRole("button", { name: "First round" }).click();
  await expect(host.getByText(/^Round 0 of/)).toBeVisible();

  // Neither an address nor a header of any request holds a part of a link's fragment.
  const secrets = `${link} ${watchLink}`.match(/\w{40,}/g) ?? [];
  expect(secrets).toHaveLength(3);
  expect(network.requests.filter((head) => /^upgrade: websocket/im.test(head))).not.toEqual([]);
  const leaks = (head: string) => secrets.some((secret) => head.includes(secret.slice(0, 20)));
  expect(network.requests.filter(leaks)).toEqual([]);
});

test("strangers meet in the lobby, and race in the hidden world", async ({
  page: host,
  newVisitor,
}) => {
  const stranger = await newVisitor();
  await host.goto("./#/lobby");
  await host.getByRole("textbox", { name: "Your name" }).fill(HOSTILE_NAME);
  await host.getByRole("heading", { name: "Lobby" }).click();
  // The name is kept once the engine has checked it.
  await expect
    .poll(() => host.evaluate(() => JSON.stringify(localStorage)))
    .toContain(HOSTILE_NAME);
  await invite(host, "world?mode=open&moves=2&listed=true");

  await stranger.goto("./#/lobby");
  await expect(stranger.getByRole("region", { name: "Offers" })).toContainText(HOSTILE_NAME);
  await stranger.getByRole("link", { name: `Join ${HOSTILE_NAME}` }).click();
  await matchStarted(stranger);
  await expect(players(stranger)).toContainText(NAME_AT_TABLE);
  await Promise.all([raceToEnd(host), raceToEnd(stranger)]);
  for (const page of [host, stranger]) {
    await expect(result(page)).toBeVisible();
    await expect(result(page)).not.toContainText(/cheat|time|resigned/);
  }
});
