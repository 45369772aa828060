// How quickly battleship starts, and how quickly a shot is answered.

import type { Page } from "@playwright/test";
import { Anvil } from "../test/support/anvil.ts";
import { nameChains } from "../test/support/stakes.ts";
import { TestWallet } from "../test/support/wallet.ts";
import { bench, repeat, report } from "./fixtures.ts";
import { click, shown, timeClick } from "./stopwatch.ts";

const PLAY = 'a[href="#/play/battleship"]';
const PLACING = "button.movable";
const READY = ".battleship .button.primary";
const AGREE = ".summary ~ .button.primary";
const ASKED = ".battleship[data-state=asked]";
const IS_ANSWERED = ":is(.is-miss, .is-hit, .is-wreck)";
/** They are fewer than a fleet's squares, so the match cannot end. */
const TARGETS = "A1 B2 C3 D4 E5 F6 G7 H8 I9 J10 A10 B9 C8 D7 E6".split(" ");
/** How long a visitor reads the home screen, places a fleet, or looks at an answer. */
const PAUSE_MS = { reading: 3000, placing: 5000, aiming: 500 };

function square(side: "own" | "enemy", name: string | undefined): string {
  return `.is-${side} [data-square=${name}]`;
}

async function timeFirstClick(page: Page, readingTime: number): Promise<number> {
  await page.goto("./");
  await page.waitForTimeout(readingTime);
  return timeClick(page, PLAY, PLACING);
}

bench("first click", async ({ visit }) => {
  const hasty = await repeat(3, () => visit((page) => timeFirstClick(page, 0)));
  report("First click to placing a fleet: a first visit, clicking at once", hasty);

  const visits = await repeat(3, () =>
    visit(async (page) => {
      const cold = await timeFirstClick(page, PAUSE_MS.reading);
      await page.waitForTimeout(PAUSE_MS.placing);
      const ready = await timeClick(page, READY, `${ASKED} .is-enemy`);
      await page.goto("about:blank");
      return { cold, ready, warm: await timeFirstClick(page, 0) };
    }),
  );
  report(
    "First click to placing a fleet: a first visit, after 3 s",
    visits.map(({ cold }) => cold),
  );
  report(
    "First click to placing a fleet: a later visit, at once",
    visits.map(({ warm }) => warm),
  );
  report(
    "Ready, after 5 s of placing, to the first turn",
    visits.map(({ ready }) => ready),
  );
});

bench("bot", async ({ visit }) => {
  const times = await visit(async (page) => {
    await page.goto("./#/play/battleship");
    await click(page, READY);
    return repeat(TARGETS.length, async (count) => {
      await shown(page, `${ASKED} .is-enemy`);
      await page.waitForTimeout(PAUSE_MS.aiming);
      const target = square("enemy", TARGETS[count]);
      return timeClick(page, target, target + IS_ANSWERED);
    });
  });
  report("A shot to the bot's answer", times);
});

/** Places both fleets, and gives the pages in the order in which they fire. */
async function placeFleets(host: Page, guest: Page): Promise<[Page, Page]> {
  for (const page of [host, guest]) await click(page, READY);
  // The wait of the page that is not asked ends with its own first turn.
  const first = await Promise.race(
    [host, guest].map((page) => shown(page, `${ASKED} .is-enemy`).then(() => page)),
  );
  return [first, first === host ? guest : host];
}

/** Starts a friendly match, and gives the pages in the order in which they fire. */
async function meet(host: Page, guest: Page): Promise<[Page, Page]> {
  await host.goto("./#/invite/battleship");
  await shown(host, ".offer");
  await guest.goto(host.url());
  await click(guest, ".invitation [type=submit]");
  return placeFleets(host, guest);
}

/** Times a shot to the friend's screen, and to its answer if the friend fires back at once. */
async function timeExchange(
  player: Page,
  friend: Page,
  name: string | undefined,
): Promise<{ seen: number; answered: number }> {
  await shown(player, ASKED);
  await player.waitForTimeout(PAUSE_MS.aiming);
  const target = square("enemy", name);
  const [answer, sight, shot] = await Promise.all([
    shown(player, target + IS_ANSWERED),
    shown(friend, square("own", name) + IS_ANSWERED).then(async (moment) => {
      await shown(friend, ASKED);
      await click(friend, target);
      return moment;
    }),
    click(player, target),
  ]);
  return { seen: sight - shot, answered: answer - shot };
}

bench("friend", async ({ visit }) => {
  const times = await visit((host) =>
    visit(async (guest) => {
      const [first, second] = await meet(host, guest);
      return repeat(TARGETS.length, (count) => timeExchange(first, second, TARGETS[count]));
    }),
  );
  report(
    "A shot to a friend's screen",
    times.map(({ seen }) => seen),
  );
  report(
    "A shot to its answer, if the friend fires back at once",
    times.map(({ answered }) => answered),
  );
});

/** Gives a page a wallet, opens an address, and goes on until the summary can be agreed to. */
async function reachSummary(page: Page, anvil: Anvil, address: string): Promise<void> {
  await nameChains(page, anvil);
  await new TestWallet(anvil).install(page.context());
  await page.goto(address);
  await click(page, "main .button.primary:has(.icon)");
  await click(page, ".payer ~ .button.primary");
  await click(page, ".ask .button.primary");
  await shown(page, AGREE);
}

bench("stake", async ({ visit }) => {
  const anvil = await Anvil.start();
  // A service worker would fetch the build's own site.json, which names public nodes.
  const options = { serviceWorkers: "block" } as const;

  async function play(host: Page, guest: Page): Promise<void> {
    await reachSummary(host, anvil, "./#/stakes/new/battleship");
    report("Agreeing to a first stake, to the offer's link", [
      await timeClick(host, AGREE, ".offer"),
    ]);
    const link = await host.evaluate(
      () => document.querySelector<HTMLInputElement>(".offer input")?.value,
    );
    await reachSummary(guest, anvil, link ?? "");
    report("A guest's agreeing to a first stake, to placing a fleet", [
      await timeClick(guest, AGREE, PLACING),
    ]);
    const [first, second] = await placeFleets(host, guest);
    const times = await repeat(TARGETS.length, (count) =>
      timeExchange(first, second, TARGETS[count]),
    );
    report(
      "A shot to the opponent's screen, for a stake",
      times.map(({ seen }) => seen),
    );
  }

  try {
    await anvil.deploy("battleship");
    await visit((host) => visit((guest) => play(host, guest), options), options);
  } finally {
    await anvil.stop();
  }
});
