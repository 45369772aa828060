// A worker with the engine in it. The engine posts its events by itself, as JSON.

import { ask, initSync, order, order_stakes, run, run_stakes } from "./generated/engine.js";

/** What a worker is told. Unless it is to compile the module, it gets that first. All else is JSON. */
export type ToWorker =
  | { address: string }
  | { module: WebAssembly.Module }
  | { name: string; question: string }
  | { activity: string; visitor: string }
  | { order: string }
  | { stakesSite: string; pauseMs: number }
  | { stakesOrder: string };

/** The reply to a question. */
export type Reply = { answer: string } | { refusal: string };

function reply(name: string, question: string): Reply {
  try {
    return { answer: ask(name, question) };
  } catch (error) {
    // A trap leaves the engine broken, so the page must hear of it and start another worker.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    return { refusal: (error as Error).message };
  }
}

/** Posts the compiled module, or else why there is none. */
async function compile(address: string): Promise<void> {
  postMessage(await WebAssembly.compileStreaming(fetch(address)).catch(String));
}

/** Starts the stakes after a pause, which is made here since a hidden page's timers can sleep for a minute. */
function runStakes(site: string, pauseMs: number): void {
  // A task of the engine's that traps leaves only a rejected promise, and the page must hear of that too.
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof WebAssembly.RuntimeError) reportError(reason);
  });
  setTimeout(() => run_stakes(site).catch(reportError), pauseMs);
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("address" in data) compile(data.address).catch(reportError);
  else if ("module" in data) initSync({ module: data.module });
  else if ("question" in data) postMessage(reply(data.name, data.question));
  else if ("activity" in data) run(data.activity, data.visitor).catch(reportError);
  else if ("stakesSite" in data) runStakes(data.stakesSite, data.pauseMs);
  else if ("stakesOrder" in data) order_stakes(data.stakesOrder);
  else order(data.order);
});
