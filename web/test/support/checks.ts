// What is asked of every screen: that it is accessible, and that it fits a phone.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const NARROWEST = { width: 360, height: 740 };

/** Waits for a frame, and skips to the end of every animation that has one. */
async function settle(page: Page): Promise<void> {
  await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    for (const animation of document.getAnimations()) {
      const end = animation.effect?.getComputedTiming().endTime;
      if (Number.isFinite(end)) animation.finish();
    }
  });
}

async function expectNoViolation(page: Page, axe: AxeBuilder, scheme: string): Promise<void> {
  await settle(page);
  const { violations } = await axe.setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target.join(" ")}: ${node.failureSummary}`),
  );
  expect(found, `axe's findings in the ${scheme} scheme`).toEqual([]);
}

/** Checks the page with all of axe's rules in the light scheme, and its colours in the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  const wasDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  await page.emulateMedia({ colorScheme: "light" });
  await expectNoViolation(page, new AxeBuilder({ page }), "light");
  await page.emulateMedia({ colorScheme: "dark" });
  const colours = new AxeBuilder({ page }).withRules(["color-contrast", "link-in-text-block"]);
  await expectNoViolation(page, colours, "dark");
  await page.emulateMedia({ colorScheme: wasDark ? "dark" : "light" });
}

/** Checks that the page does not scroll sideways in a window that is 360 pixels wide. */
export async function expectFits(page: Page): Promise<void> {
  const before = page.viewportSize();
  await page.setViewportSize(NARROWEST);
  await settle(page);
  const { width, culprits } = await page.evaluate((limit) => {
    const all = [...document.body.querySelectorAll("*")];
    const outside = all.filter((element) => element.getBoundingClientRect().right > limit + 0.5);
    const tags = outside.map((element) => `${element.localName}.${element.classList}`);
    return { width: document.documentElement.scrollWidth, culprits: tags.slice(0, 5).join(", ") };
  }, NARROWEST.width);
  expect(width, `the page's width, with ${culprits} outside`).toBeLessThanOrEqual(NARROWEST.width);
  if (before) await page.setViewportSize(before);
}
