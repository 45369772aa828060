// Battleship's screens: placing a fleet, a whole game against the bot, and what spectators see.

import type { Locator, Page } from "@playwright/test";
import {
  cell,
  enemyWaters,
  fire,
  marks,
  ownWaters,
  placeFleet,
  playToEnd,
  waitForTurn,
} from "./battleship-moves.ts";
import { expect, expectAccessible, expectFits, PHONE, test } from "./support/fixtures.ts";
import { board, invite, join, result, spectatorLink } from "./support/match.ts";

const DRAFT_KEY = "fogbound.fleet-draft";
/** A fleet along the left edge, with an empty row below each ship. */
const STACKED = ["A1", "A3", "A5", "A7", "A9"].map((bow) => ({ bow, direction: "across" }));

/** Opens a match for a visitor who has left this fleet half placed. */
async function openWithDraft(page: Page, value: unknown, query = "") {
  await page.addInitScript(
    ([key, draft]) => localStorage.getItem(key) ?? localStorage.setItem(key, draft),
    [DRAFT_KEY, JSON.stringify({ format: 1, value })] as const,
  );
  await page.goto(`./#/play/battleship${query}`);
  await expect(ships(page)).toHaveCount(5);
}

function ships(page: Page): Locator {
  return page.getByRole("group", { name: "Your fleet" }).getByRole("button");
}

function shipNames(page: Page) {
  return ships(page).evaluateAll((all) => all.map((ship) => ship.ariaLabel));
}

/** The middle of a square, once the ships have come to rest. */
async function middleOf(page: Page, square: string) {
  await page.waitForFunction(
    () => document.querySelector(".sea")?.getAnimations({ subtree: true }).length === 0,
  );
  const sea = await page.locator(".sea").boundingBox();
  if (!sea) throw new Error("the sea is not drawn");
  const column = square.charCodeAt(0) - "A".charCodeAt(0);
  const row = Number(square.slice(1)) - 1;
  return {
    x: sea.x + ((column + 0.5) * sea.width) / 10,
    y: sea.y + ((row + 0.5) * sea.height) / 10,
  };
}

/** Takes a ship from one square to another, and keeps holding it. */
async function hold(page: Page, from: string, to: string) {
  const [start, end] = [await middleOf(page, from), await middleOf(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
}

test("a fleet is arranged by mouse and keys, outlasts a reload, and fights to the end", async ({
  page,
}) => {
  test.slow();
  await openWithDraft(page, STACKED, "?level=hard");
  const carrier = ships(page).first();
  const submarine = ships(page).last();

  await test.step("a ship is dragged and turned", async () => {
    await hold(page, "C1", "H2");
    await page.mouse.up();
    await expect(carrier).toHaveAccessibleName("Carrier, length 5, at F2, across");
    const stern = await middleOf(page, "J2");
    await page.mouse.click(stern.x, stern.y);
    await expect(carrier).toHaveAccessibleName("Carrier, length 5, at J1, down");
  });

  await test.step("a drop on another ship is refused with the reason", async () => {
    await hold(page, "A9", "B7");
    await expect(page.locator(".berth.is-blocked")).toBeVisible();
    await page.mouse.up();
    await expect(board(page).getByRole("alert")).toContainText("another ship already lies on B7");
    await expect(submarine).toHaveAccessibleName(/at A9, across/);
    await expectAccessible(page);
  });

  await test.step("keys move a ship past others, stop at the edge, and turn it", async () => {
    await submarine.press("ArrowLeft");
    await expect(board(page).getByRole("alert")).toContainText("there is no room that way");
    for (const key of ["ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
    await expect(submarine).toHaveAccessibleName(/at A6, across/);
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Enter"])
      await page.keyboard.press(key);
    await expect(submarine).toHaveAccessibleName(/at D6, down/);
  });

  await test.step("a reload keeps the fleet, and Ready plays it", async () => {
    const before = await shipNames(page);
    await page.reload();
    await expect.poll(() => shipNames(page)).toEqual(before);
    await page.getByRole("button", { name: "Ready" }).press("Enter");
    await expect(cell(enemyWaters(page), "E5")).toBeFocused();
    await waitForTurn(page);
    const own = [...(await marks(ownWaters(page)))].filter(([, mark]) => mark === "ship");
    expect(own.map(([square]) => square).join(" ")).toBe(
      "J1 J2 A3 B3 C3 D3 J3 J4 A5 B5 C5 J5 D6 A7 B7 C7 D7",
    );
    await expect
      .poll(() => page.evaluate((key) => localStorage.getItem(key), DRAFT_KEY))
      .not.toContain("bow");
  });

  await test.step("keys fire, and a second shot waits for its turn", async () => {
    for (const key of ["b", "7", "Enter", "ArrowRight", "Space"]) await page.keyboard.press(key);
    await expect(cell(enemyWaters(page), "C7")).toHaveAccessibleName(
      /^C7, (miss|hit|sunk), last shot$/,
    );
    await expect(cell(enemyWaters(page), "B7")).toHaveAccessibleName(/^B7, (miss|hit|sunk)$/);
    await expect(ownWaters(page).getByRole("gridcell", { name: /last shot/ })).toHaveCount(1);
    await expect(page.getByText(/Your opponent proved that your shot at C7/)).toBeVisible();
  });

  await test.step("the game ends, and the bot's fleet is shown", async () => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await playToEnd(page);
    await expect(result(page).getByRole("heading")).toHaveText(/won|draw/i);
    await expect(page.locator(".is-enemy .ship")).toHaveCount(5);
    const enemy = [...(await marks(enemyWaters(page))).values()];
    expect(enemy.filter((mark) => ["ship", "hit", "sunk"].includes(mark))).toHaveLength(17);
    const fleets = await board(page).getByRole("list").allTextContents();
    expect(fleets.filter((fleet) => !fleet.includes("afloat"))).not.toHaveLength(0);
    await expectAccessible(page);
    await expectFits(page);
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a finger drags, turns, shuffles and fires", async ({ page }) => {
    await openWithDraft(page, STACKED, "?fleet=ladder");
    const carrier = ships(page).first();
    const touch = await page.context().newCDPSession(page);
    const [start, end] = [await middleOf(page, "A1"), await middleOf(page, "F6")];
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [end] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(carrier).toHaveAccessibleName(/at F6, across/);
    const middle = await middleOf(page, "H6");
    await page.touchscreen.tap(middle.x, middle.y);
    await expect(carrier).toHaveAccessibleName(/at H4, down/);

    const before = await shipNames(page);
    await page.getByRole("button", { name: "Shuffle" }).tap();
    await expect.poll(() => shipNames(page)).not.toEqual(before);
    await expect(ships(page).last()).toHaveAccessibleName(/^Patrol boat, length 1/);
    await expectFits(page);
    await page.getByRole("button", { name: "Rules" }).tap();
    await expect(page.getByRole("dialog")).toContainText("Hide five ships on your grid.");
    await page.getByRole("button", { name: "Close" }).tap();

    await page.getByRole("button", { name: "Ready" }).tap();
    await cell(enemyWaters(page), "J10").tap();
    await expect(cell(enemyWaters(page), "J10")).toHaveAccessibleName(/miss|hit|sunk/);
    await expect(enemyWaters(page)).toBeInViewport({ ratio: 1 });
    await expect(ownWaters(page)).toBeInViewport({ ratio: 1 });
  });
});

test("a stored fleet that is not legal gives way to a random one", async ({ page }) => {
  await openWithDraft(page, Array(5).fill(STACKED[0]));
  const bows = (await shipNames(page)).map((name) => name?.split(", ")[2]);
  expect(new Set(bows).size).toBe(5);
});

test("a spectator sees the shots only with the match key", async ({ page, newVisitor }) => {
  const guest = await newVisitor();
  await join(guest, await invite(page, "battleship"), "Ann");
  await placeFleet(guest);
  await placeFleet(page);
  await fire(page, "B2");
  await fire(guest, "C3");
  await expect(cell(enemyWaters(page), "B2")).toHaveAccessibleName(/miss|hit/);
  await expect(cell(enemyWaters(guest), "C3")).toHaveAccessibleName("C3, shot on its way");
  const answer = await cell(enemyWaters(page), "B2").getAttribute("aria-label");

  const link = await spectatorLink(page);
  const spectator = await newVisitor();
  await spectator.goto(link.slice(0, link.lastIndexOf("/")));
  await expect(spectator.getByRole("heading", { name: "The shots are sealed" })).toBeVisible();
  await expectFits(spectator);
  await spectator.goto(link);
  await expect(
    cell(spectator.getByRole("grid", { name: /Ann.?'s waters/ }), "B2"),
  ).toHaveAccessibleName(answer ?? "");
  await expectAccessible(spectator);
  await expectFits(spectator);
});
