// Browsers that lack something, or have no room, are told so before the game.

import { expect, test } from "../support/fixtures.ts";
import { board, matchStarted, yourTurn } from "../support/match.ts";
import { button, expectSound, guess, title } from "./steps.ts";

test("a browser without SIMD is told so", async ({ page }) => {
  await page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  await page.goto("./");
  await page.getByRole("link", { name: "Play a bot: Hangman" }).click();
  await expect(title(page)).toHaveText("This browser cannot run the games");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText(["WebAssembly with SIMD"]);
});

test("a browser without storage can play without saving", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(StorageManager.prototype, "getDirectory"));
  await page.goto("./#/play/hangman");
  await expect(title(page)).toHaveText("Matches cannot be saved here");
  await expect(page.getByRole("main")).toContainText("lacks a private file system");
  await expectSound(page);

  await button(page, "Play without saving").click();
  await matchStarted(page);
  await guess(page, "E");
  await expect(page.getByText("This match is not saved")).toBeVisible();
  await expect(page).toHaveURL(/#\/play\/hangman$/);
  expect(await page.evaluate(() => navigator.locks.query())).toMatchObject({ held: [] });
});

test("full storage is reported, and can be tried again", async ({ page, context, site }) => {
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(site.url);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_000_000 });
  await page.goto("./#/play/hangman");
  await expect(title(page)).toHaveText("There is no room to save the match");
  await expect(button(page, "Play without saving")).toBeVisible();

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await button(page, "Try again").click();
  await matchStarted(page);

  await test.step("storage that runs full in mid-game holds the move back", async () => {
    await yourTurn(page);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    // A file that has room left takes a few more moves.
    await page.keyboard.type("eaio");
    await expect(page.getByRole("alert")).toContainText("This browser's storage is full");
    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await expect(page.getByRole("button", { name: /^O, (right|wrong)/ })).toBeVisible();
  });
});

test("a small device is warned before a race, and can go on", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.5 }));
  await page.goto("./#/play/world");
  await expect(title(page)).toHaveText("This may be too much for your device");
  await button(page, "Go on anyway").click();
  await expect(board(page)).toBeVisible();
});

test.describe("without the engine", () => {
  test.use({ serviceWorkers: "block" });

  test("a failed download can be tried again", async ({ page }) => {
    await page.route("**/*.wasm", (route) => route.abort());
    await page.goto("./#/play/battleship");
    await expect(page.getByRole("main")).toContainText("The game could not be loaded");
    await page.unrouteAll();
    await button(page, "Try again").click();
    await expect(button(page, "Shuffle")).toBeVisible();
  });
});
