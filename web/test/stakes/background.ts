// Treats a page as a browser treats a hidden tab. A browser under test never does so by itself.

import type { Page } from "@playwright/test";

/** What the scripts in this file keep in a page or a worker. */
interface Noted {
  notified: string[];
  wakeLocks: number;
  restoreTimers?(): void;
}

/** Runs in a page or a worker, whose timers then fire only at multiples of `period`. No frame is drawn. */
function throttle(period: number): void {
  const { setTimeout, setInterval, requestAnimationFrame } = globalThis;
  const late = (delay = 0) => Math.ceil((Date.now() + delay + 1) / period) * period - Date.now();
  Object.assign(globalThis, {
    setTimeout: (work: () => void, delay?: number) => setTimeout(work, late(delay)),
    setInterval: (work: () => void, delay = 0) => setInterval(work, Math.max(delay, period)),
    requestAnimationFrame: () => 0,
    restoreTimers: () =>
      Object.assign(globalThis, { setTimeout, setInterval, requestAnimationFrame }),
  });
}

function setHidden(isHidden: boolean): void {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

/** Hides the page. Its timers then fire once a minute, and its workers' once a second. */
export async function hide(page: Page): Promise<void> {
  await page.evaluate(throttle, 60_000);
  for (const worker of page.workers()) await worker.evaluate(throttle, 1000);
  await page.evaluate(setHidden, true);
}

export async function show(page: Page): Promise<void> {
  const restore = () => void (globalThis as unknown as Noted).restoreTimers?.();
  await page.evaluate(restore);
  for (const worker of page.workers()) await worker.evaluate(restore);
  await page.evaluate(setHidden, false);
}

/** Has the page note its notifications and wake locks. It may notify only once it has asked. */
export async function noteNotifications(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const noted: Noted = Object.assign(globalThis, { notified: [], wakeLocks: 0 });
    class Notification {
      static permission = "default";
      static async requestPermission(): Promise<void> {
        if (navigator.userActivation.isActive) Notification.permission = "granted";
      }
      constructor(title: string) {
        noted.notified.push(title);
      }
    }
    Object.assign(globalThis, { Notification });
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = (type) => {
      noted.wakeLocks += 1;
      return request(type);
    };
  });
}

export function notifications(page: Page): Promise<string[]> {
  return page.evaluate(() => (globalThis as unknown as Noted).notified);
}

/** How often the page has asked to keep the screen awake. */
export function wakeLocks(page: Page): Promise<number> {
  return page.evaluate(() => (globalThis as unknown as Noted).wakeLocks);
}
