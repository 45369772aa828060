// Races through the hidden world, on the real contracts and with real proofs.

import type { Page } from "@playwright/test";
import { expect, expectAccessible, expectFits, PHONE, test } from "./support/fixtures.ts";
import { board, invite, spectatorLink, startPractice, waitForResult } from "./support/match.ts";
import { map, playToEnd, takeStep, waitForTurn } from "./world-moves.ts";

// The first seat starts in the hall's upper left room, and all the hall's doors are open.
const START = [16, 16] as const;

function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name });
}

/** Waits for the next question, and checks where the explorer then stands. */
async function expectAt(page: Page, x: number, y: number) {
  expect(await waitForTurn(page)).toBe("asked");
  await expect(map(page)).toHaveAccessibleName(new RegExp(`You are at column ${x}, row ${y}\\.`));
}

/** The point of the page at which a room's middle is drawn. The scene is one room wide. */
function pointOf(page: Page, x: number, y: number) {
  return page.locator(".world-scene").evaluate(
    (scene, room): [number, number] => {
      const { left, top, width } = scene.getBoundingClientRect();
      return [left + (room.x + 0.5) * width, top + (room.y + 0.5) * width];
    },
    { x, y },
  );
}

// The camera then stands still while a room is aimed at.
test.use({ reducedMotion: "reduce" });

test("a race by keyboard and mouse ends with the rival's path, and can be replayed", async ({
  page,
}) => {
  await startPractice(page, "world?moves=6");
  await expectAt(page, ...START);
  await expect(map(page)).toHaveAccessibleName(/The hall\. Doors: up, right, down, left\./);
  await expect(page.getByRole("list", { name: "Keys" })).toContainText("tide key: missing");

  // The second key is pressed while the first step is under way.
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("s");
  await expectAt(page, 17, 17);
  await expect(board(page)).toContainText("4 moves left");
  await expect(page.getByRole("region", { name: "Just proved" })).toContainText(
    "which way you went",
  );

  await page.mouse.move(...(await pointOf(page, ...START)));
  await expect(board(page)).toContainText("The hall: 1 move");
  await page.mouse.click(...(await pointOf(page, 12, 17)));
  await expect(board(page)).toContainText("You know no way there yet.");
  await expectAccessible(page);

  await button(page, "Go to…").press("Enter");
  await expectAccessible(page);
  await button(page, "An unseen room 2 moves: 1 up, 1 right").press("Enter");
  await expectAt(page, 18, 16);
  await expect(map(page)).toHaveAccessibleName(/An? (moss|ember|tide) room\. Doors: .*left/);
  await expect(button(page, "Go to…")).toBeFocused();

  await playToEnd(page);
  expect(await waitForResult(page)).toMatch(/draw/i);
  await expect(page.locator(".world-path")).toHaveCount(1);
  await expectAccessible(page);
  await expectFits(page);
  await page.getByRole("checkbox", { name: /^Path of Bot/ }).uncheck();
  await expect(page.locator(".world-path")).toHaveCount(0);

  await page.getByRole("link", { name: "Replay" }).click();
  await button(page, "Last round").click();
  await expect(board(page)).toContainText("0 moves left");
  await button(page, "First round").click();
  await expect(board(page)).toContainText("6 moves left");
  await expect(button(page, /^Walk/)).toHaveCount(0);
});

test("an unseen race hides the rival, and goes on after a reload", async ({ page }) => {
  await startPractice(page, "world?mode=traceless&shift=10");
  await expectAt(page, ...START);
  await button(page, "Walk up").click();
  await expectAt(page, 16, 15);
  await expect(map(page)).not.toHaveAccessibleName(/Bot/);
  await expect(page.getByRole("region", { name: "Just proved" })).toContainText("where you are");
  const seen = (await map(page).getAttribute("aria-label")) as string;

  await page.reload();
  await expect(map(page)).toHaveAccessibleName(seen);
  await expect(board(page)).toContainText("159 moves left Shift in 9");
  await button(page, "Walk down").click();
  await expectAt(page, ...START);
});

test("a spectator sees the explorers, and their rooms only after the end", async ({
  page,
  fog,
  newVisitor,
}) => {
  fog("join", await invite(page, "world?moves=1"), "--bot");
  await waitForTurn(page);
  const spectator = await newVisitor();
  await spectator.goto(await spectatorLink(page));
  await expect(map(spectator)).toHaveAccessibleName(/is at column 16, row 16\./);
  await expect(spectator.getByRole("checkbox")).toHaveCount(0);
  await expectAccessible(spectator);
  await expectFits(spectator);

  await button(page, "Walk left").click();
  await expect(map(spectator)).toHaveAccessibleName(/is at column 15, row 16\./);
  await expect(spectator.getByRole("checkbox", { name: /^Path of/ })).toHaveCount(2);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a finger walks, stops a journey and is told of a shut door", async ({ page }) => {
    await startPractice(page, "world");
    await expectAt(page, ...START);
    await expectFits(page);
    await expect(button(page, "Walk down")).toBeInViewport({ ratio: 1 });

    await button(page, "Whole map").tap();
    await expect(button(page, "Whole map")).toHaveAttribute("aria-pressed", "true");

    await page.touchscreen.tap(...(await pointOf(page, 15, 16)));
    await expectAt(page, 15, 16);
    await button(page, "Return to the hall").tap();
    await expectAt(page, ...START);

    // The journey has three moves. The page itself presses Stop, so that it cannot come too late.
    const stopping = await button(page, "Go to…").evaluateHandle((toggle: HTMLElement) => {
      const outcome = { pressed: "" };
      const observer = new MutationObserver(() => {
        observer.disconnect();
        outcome.pressed = toggle.textContent;
        toggle.click();
      });
      observer.observe(toggle, { characterData: true, childList: true, subtree: true });
      return outcome;
    });
    await page.touchscreen.tap(...(await pointOf(page, 18, 17)));
    await expect.poll(() => stopping.jsonValue()).toEqual({ pressed: "Stop" });
    await waitForTurn(page);
    await expect(map(page)).not.toHaveAccessibleName(/column 18/);

    // Seven rooms in eight have a side that is shut.
    const shut = page.getByRole("button", { name: /^Walk /, disabled: true });
    while ((await shut.count()) === 0) {
      await takeStep(page);
      await waitForTurn(page);
    }
    await shut.first().tap({ force: true });
    await expect(board(page)).toContainText(/A wall is in the way|That door needs the \w+ key/);
    await expectAccessible(page);

    await button(page, "Rules").tap();
    await expect(page.getByRole("dialog")).toContainText("an exit with all three keys");
    await expectAccessible(page);
    await expectFits(page);
  });

  for (const gigabytes of [2, undefined]) {
    test(`footprints bring a warning with ${gigabytes ?? "untold"} GB`, async ({ page }) => {
      await page.addInitScript((value) => {
        Object.defineProperty(navigator, "deviceMemory", { value });
      }, gigabytes);
      await page.goto("./");
      await button(page, "Options: The hidden world").tap();
      await expect(page.getByRole("radio", { name: "In sight" })).toBeChecked();
      await expect(page.getByRole("alert")).toHaveCount(0);
      await page.getByRole("radio", { name: "Footprints" }).check();
      const supply = gigabytes ? "about 2 GB in all" : "some phones";
      await expect(page.getByRole("alert")).toContainText(supply);
      await expectAccessible(page);
      await expectFits(page);

      await page.getByRole("dialog").getByRole("link", { name: "Play" }).tap();
      await expect(button(page, "Go on anyway")).toBeVisible();
      await expect(page.getByRole("main")).toContainText(/can take \d+ MB/);
    });
  }
});
