// Fetches and compiles the engine once, off the page's own thread. Every worker gets the same module.

import address from "./generated/engine_bg.wasm?url";

/** A name that changes whenever the engine does. */
export const BUILD: string = address;

let compiled: Promise<WebAssembly.Module> | undefined;

/** Gives the compiled engine. After a failure, the next call tries again. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compileStreaming(fetch(address)).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Starts a worker, and hands it the engine. */
export async function startWorker(): Promise<Worker> {
  const module = await engineModule();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage({ module });
  return worker;
}
