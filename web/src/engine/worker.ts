// A worker with the engine in it. The engine posts its events by itself, as JSON.

import { ask, initSync, order, run } from "./generated/engine.js";

/** What a worker is told. The module comes first, and all texts are JSON. */
export type ToWorker =
  | { module: WebAssembly.Module }
  | { name: string; question: string }
  | { activity: string; visitor: string }
  | { order: string };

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

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) initSync({ module: data.module });
  else if ("question" in data) postMessage(reply(data.name, data.question));
  else if ("activity" in data) run(data.activity, data.visitor).catch(reportError);
  else order(data.order);
});
