// Drives a page and times it by the page's own clock.
//
// Playwright's locators would run a large script on the page's thread, and so count as its long tasks.
// Everything here uses plain selectors and real mouse events instead.

import type { BrowserContext, Page } from "@playwright/test";

/** A time in milliseconds since 1970, so that two pages can be compared. */
type Moment = number;

declare global {
  interface Window {
    lastClick: Moment;
    noteLongTask(milliseconds: number): void;
  }
}

/** Prepares a browser's pages for timing. The length of each task of 50 ms or more goes into `longTasks`. */
export async function installStopwatch(
  context: BrowserContext,
  longTasks: number[],
): Promise<void> {
  await context.exposeFunction("noteLongTask", (length: number) => longTasks.push(length));
  await context.addInitScript(() => {
    const noteClick = (event: Event): void => {
      window.lastClick = performance.timeOrigin + event.timeStamp;
    };
    addEventListener("click", noteClick, { capture: true });
    new PerformanceObserver((tasks) => {
      for (const task of tasks.getEntries()) window.noteLongTask(task.duration);
    }).observe({ type: "longtask" });
  });
}

/** Waits until something matches a selector, and gives the moment at which that frame had been drawn. */
export function shown(page: Page, selector: string): Promise<Moment> {
  return page.evaluate(async (selector) => {
    await new Promise<void>((resolve) => {
      const observer = new MutationObserver(look);
      function look(): void {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve();
      }
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      look();
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.timeOrigin + performance.now();
  }, selector);
}

/** Clicks on what matches a selector, once it is there, and gives the moment of the click. */
export async function click(page: Page, selector: string): Promise<Moment> {
  await shown(page, selector);
  const { x, y } = await page.evaluate((selector) => {
    const target = document.querySelector(selector) as Element;
    target.scrollIntoView({ block: "nearest" });
    const box = target.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, selector);
  await page.mouse.click(x, y);
  return page.evaluate(() => window.lastClick);
}

/** The milliseconds from a click until its effect is drawn, on the same page or on another. */
export async function timeClick(
  page: Page,
  target: string,
  effect: string,
  viewer = page,
): Promise<number> {
  const [end, start] = await Promise.all([shown(viewer, effect), click(page, target)]);
  return end - start;
}
