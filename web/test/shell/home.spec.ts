// The first screen, its options and its settings.

import { expect, test } from "../support/fixtures.ts";
import { board, yourTurn } from "../support/match.ts";
import { button, expectSound, title } from "./steps.ts";

test("the home page shows four games, and one click starts one", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("list", { name: "Games" }).getByRole("heading")).toHaveText([
    "Battleship",
    "Hangman",
    "Lasers",
    "The hidden world",
  ]);
  await expect(page.getByText("A private window forgets them")).toBeVisible();
  await expectSound(page);

  await page.keyboard.press("Tab");
  await expect(button(page, "Skip to content")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Play a bot: Battleship" })).toBeFocused();
  await page.keyboard.press("Enter");
  await yourTurn(page);
  await expect(board(page).getByRole("button", { name: "Shuffle" })).toBeVisible();
  await expect(page.locator("main:focus-within")).toBeVisible();
});

test("options and settings are checked, and outlast a reload", async ({ page }) => {
  await page.goto("./");
  await button(page, "Options: Battleship").click();
  await page.getByRole("radio", { name: "Hard" }).check();
  await page.getByRole("radio", { name: "Ladder" }).check();
  await expectSound(page);
  await button(page, "Close").click();
  await expect(button(page, "Options: Battleship")).toBeFocused();

  await button(page, "Settings").click();
  const name = page.getByRole("textbox", { name: "Your name" });
  await name.fill("Ann");
  await name.fill("n".repeat(200));
  await expect(name).toHaveAccessibleDescription(/name/);
  await page.getByText("Relays", { exact: true }).click();
  const relay = page.getByRole("textbox", { name: "Your own relay" });
  await relay.fill("no relay");
  await button(page, "Add").click();
  await expect(relay).toHaveAttribute("aria-invalid", "true");
  await expectSound(page);
  await page.getByRole("radio", { name: "Dark" }).check();

  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  const play = page.getByRole("link", { name: "Play a bot: Battleship" });
  await expect(play).toHaveAttribute("href", "#/play/battleship?fleet=ladder&level=hard");
  await button(page, "Settings").click();
  await expect(name).toHaveValue("Ann");
});

test("junk in storage is ignored, and a newer format is left alone", async ({ page }) => {
  const newer = JSON.stringify({ format: 2, value: { theme: "dark" } });
  await page.addInitScript((newer) => {
    const entries = [
      null,
      7,
      { id: "a", screen: "chess" },
      { id: "b", screen: "hangman", names: 1 },
    ];
    localStorage.setItem("fogbound.matches", JSON.stringify({ format: 1, value: entries }));
    localStorage.setItem("fogbound.invitations", "{");
    localStorage.setItem("fogbound.preferences", newer);
  }, newer);
  await page.goto("./");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "system");
  await button(page, "Settings").click();
  await page.getByRole("radio", { name: "Light" }).check();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  expect(await page.evaluate(() => localStorage.getItem("fogbound.preferences"))).toBe(newer);
  await page.keyboard.press("Escape");

  const unfinished = page.getByRole("region", { name: "Continue" });
  await unfinished.getByRole("link").click();
  await expect(title(page)).toHaveText("That match is not in this browser");
  await page.getByRole("link", { name: "Back to the games" }).click();
  await expect(title(page)).toHaveText("Games of secrets, played fair");
  await expect(unfinished).toHaveCount(0);
});

test("bad links and files say what is wrong", async ({ page }) => {
  const reasons = {
    "/nowhere": "There is no such page",
    "/play/chess": "There is no such game",
    "/play/battleship?fleet=huge": "classic and ladder",
    "/play/world?players=9": "2 to 4 explorers",
    "/play/daily-word?day=2999-01-01": "not out yet",
    "/replay/../../x": "not in this browser",
    "/watch/%E0%A4%A": "This invitation cannot be opened",
  };
  for (const [fragment, reason] of Object.entries(reasons)) {
    await page.goto(`./#${fragment}`);
    await expect(page.getByRole("main")).toContainText(reason);
  }

  await page.goto("./#/");
  await page.getByRole("textbox", { name: "invitation" }).fill("fog2<b>junk");
  await button(page, "Open").click();
  await expect(title(page)).toHaveText("This invitation cannot be opened");

  await page.goto("./#/");
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Open a saved match").click();
  const junk = { name: "junk.fog", mimeType: "text/plain", buffer: Buffer.from("no match") };
  await (await choosing).setFiles(junk);
  await expect(title(page)).toHaveText("That file cannot be opened");
  await expect(page.getByRole("main")).toContainText(/not a saved/i);
});
