// A thread that stops and continues the renderers, many times in each frame.

import { workerData } from "node:worker_threads";

const RUN_MS = 1.5;

/** @type {{ factor: number, renderers: Int32Array, hasEnded: Int32Array }} */
const { factor, renderers, hasEnded } = workerData;

/**
 * Signals these processes, and then sleeps. Gives the milliseconds that both took.
 * @param {Int32Array} ids
 * @param {"SIGSTOP" | "SIGCONT"} signal
 * @param {number} milliseconds
 * @returns {number}
 */
function phase(ids, signal, milliseconds) {
  const start = performance.now();
  for (const id of ids) {
    try {
      process.kill(id, signal);
    } catch {
      // Its page has just been closed.
    }
  }
  Atomics.wait(hasEnded, 0, 0, milliseconds);
  return performance.now() - start;
}

/** The time for which the renderers still have to stand. A sleep that overshoots is made up for. */
let owed = 0;
while (!Atomics.load(hasEnded, 0)) {
  const ids = renderers.filter((id) => id > 0);
  owed -= phase(ids, "SIGSTOP", owed);
  owed += (factor - 1) * phase(ids, "SIGCONT", RUN_MS);
}
