// How quickly the hidden world starts, and how long a step takes against one bot.

import type { Page } from "@playwright/test";
import { bench, repeat, report } from "./fixtures.ts";
import { click, shown } from "./stopwatch.ts";

const ASKED = ".world[data-state=asked]";
const WAITING = ".world[data-state=waiting]";
const DOOR = ".world-pad [aria-disabled=false]";
const STEPS = 12;
const LOOKING_MS = 500;

/** The time from a click on a door until the next move is asked for, after the bot's own. */
async function timeStep(page: Page): Promise<number> {
  await page.waitForTimeout(LOOKING_MS);
  const nextTurn = shown(page, WAITING).then(() => shown(page, ASKED));
  const [end, start] = await Promise.all([nextTurn, click(page, DOOR)]);
  return end - start;
}

for (const mode of ["open", "traceless"]) {
  bench(mode, async ({ visit }) => {
    await visit(async (page) => {
      await page.goto(`./#/play/world?mode=${mode}&players=2`);
      const opened = await page.evaluate(() => performance.timeOrigin);
      report(`Opening \`${mode}\` to its map`, [(await shown(page, ".world")) - opened]);
      const ready = await shown(page, ASKED);
      report(`Opening \`${mode}\` to its first turn, with keys made`, [ready - opened]);
      report(`A step in \`${mode}\`, with the bot's`, await repeat(STEPS, () => timeStep(page)));
    });
  });
}
