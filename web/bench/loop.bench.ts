// A fixed piece of work, which shows how much the slowing slows.

import { bench, repeat, report } from "./fixtures.ts";

/** Runs the same loop in a worker each time, and gives its milliseconds. */
function timeLoop(): Promise<number> {
  const script = `
    const start = performance.now();
    let sum = 1;
    for (let count = 0; count < 2e7; count++) sum = (Math.imul(sum, 31) + count) | 0;
    postMessage({ time: performance.now() - start, sum });`;
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data.time);
  });
}

bench("loop", async ({ visit }) => {
  const times = await visit((page) => repeat(5, () => page.evaluate(timeLoop)));
  report("A fixed loop in a worker", times);
});
