// The screens on the way to a friendly match, and what they let a link do.

import { expect, test } from "../support/fixtures.ts";
import { invite, matchStarted, resign, waitForResult } from "../support/match.ts";
import { serveSite } from "../support/site.ts";
import { button, expectSound, title } from "./steps.ts";

const HOSTILE_NAME = "<img src=x>";

test("a link reaches a stranger's relay only once it is shown", async ({
  page,
  site,
  newVisitor,
}) => {
  await page.goto("./#/lobby");
  await expect(page.getByRole("heading", { name: "Nobody is waiting" })).toBeVisible();
  await page.getByRole("textbox", { name: "Your name" }).fill(HOSTILE_NAME);
  await expectSound(page);
  const link = await invite(page, "hangman");
  await expect(page).toHaveURL(link);
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await expectSound(page);

  const otherSite = await serveSite();
  try {
    const guest = await newVisitor();
    const reached: string[] = [];
    guest.on("websocket", (socket) => reached.push(socket.url()));
    const { hash } = new URL(link);
    await guest.goto(`${otherSite.url}#/watch/${hash.slice(1)}`);
    await expect(title(guest)).toHaveText("Watch hangman");
    await guest.goto(otherSite.url + hash);
    await expect(title(guest)).toHaveText(`${HOSTILE_NAME} invites you to hangman`);
    await expect(guest.getByRole("alert").filter({ hasText: "not this site's" })).toContainText(
      site.relay,
    );
    await expectSound(guest);
    expect(reached).toEqual([]);

    await guest.getByRole("textbox", { name: "Your name" }).fill("W".repeat(20));
    await button(guest, "Join").click();
    await matchStarted(guest);
    expect(new Set(reached)).toEqual(new Set([site.relay]));

    await button(guest, "Good luck!").click();
    await expect(page.getByRole("region", { name: "Table talk" })).toContainText(/W.: Good luck!/);
    await expect(page.getByRole("timer")).toHaveText(/^\d+:\d\d$/);
    await expectSound(page);
    await resign(guest);
    expect(await waitForResult(page)).toBe("You won");
  } finally {
    await otherSite.stop();
  }
});

test("the lobby lists an offer until it is cancelled", async ({ page, newVisitor }) => {
  await page.goto("./#/lobby");
  await page.getByRole("link", { name: "Wait for an opponent" }).click();
  await expect(title(page)).toHaveText("You are in the lobby");
  const link = page.url();

  const stranger = await newVisitor();
  await stranger.goto("./#/lobby");
  await expect(stranger.getByRole("link", { name: "Join Somebody" })).toBeVisible();
  await expectSound(stranger);
  await page.getByRole("link", { name: "Cancel" }).click();
  await expect(stranger.getByRole("heading", { name: "Nobody is waiting" })).toBeVisible();

  await stranger.goto(link);
  await stranger.getByRole("button", { name: /^Join/ }).click();
  await expect(title(stranger)).toHaveText("This invitation is closed");
});

test.describe("on a site without relays", () => {
  test.use({ serviceWorkers: "block" });

  test("the lobby says so, until the visitor names one", async ({ page, site }) => {
    await page.route("**/site.json", (route) => route.fulfill({ json: { format: 1, relays: [] } }));
    await page.goto("./#/lobby");
    await expect(page.getByRole("main")).toContainText("This site names no relay");
    await button(page, "Settings").click();
    await page.getByText("Relays", { exact: true }).click();
    await page.getByRole("textbox", { name: "Your own relay" }).fill(site.relay);
    await button(page, "Add").click();
    await button(page, "Close").click();
    await expect(page.getByRole("heading", { name: "Nobody is waiting" })).toBeVisible();
  });
});
