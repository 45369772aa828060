// Slows a browser's pages and workers, by letting its renderers run for only a part of the time.
//
// DevTools throttles only a page's own thread, and not the workers in which the engine runs.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Browser } from "@playwright/test";

const MOST_RENDERERS = 32;
const POLL_MS = 50;

/** Starts to slow the browser by a factor, and gives the function that ends it. */
export async function slowDown(browser: Browser, factor: number): Promise<() => Promise<void>> {
  const session = await browser.newBrowserCDPSession();
  const renderers = new Int32Array(new SharedArrayBuffer(4 * MOST_RENDERERS));
  const hasEnded = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { factor, renderers, hasEnded };
  const cycle = new Worker(new URL("./duty-cycle.js", import.meta.url), { workerData });
  const exit = once(cycle, "exit");

  // The browser itself says which processes are its renderers, so no other process gets a signal.
  async function followRenderers(): Promise<void> {
    while (!Atomics.load(hasEnded, 0)) {
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
      renderers.set(Array.from(renderers, (_, at) => ids[at] ?? 0));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
  const following = followRenderers().finally(() => Atomics.store(hasEnded, 0, 1));

  return async () => {
    Atomics.store(hasEnded, 0, 1);
    await Promise.all([following, exit]);
  };
}
