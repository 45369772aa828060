// Fetches and compiles the engine once, off the page's own thread. Every worker gets the same module.

import address from "./generated/engine_bg.wasm?url";
import type { ToWorker } from "./worker.ts";

/** A name that changes whenever the engine does. */
export const BUILD: string = address;

let compiled: Promise<WebAssembly.Module> | undefined;

function newWorker(first: ToWorker): Worker {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(first);
  return worker;
}

/** Has a worker compile the engine. Whichever thread asks for that is busy while the bytes come in. */
async function compile(): Promise<WebAssembly.Module> {
  const worker = newWorker({ address: new URL(address, document.baseURI).href });
  try {
    return await new Promise((resolve, reject) => {
      worker.onerror = () => reject(new Error("the game could not be loaded"));
      worker.onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) =>
        typeof data === "string" ? reject(new Error(data)) : resolve(data);
    });
  } finally {
    worker.terminate();
  }
}

/** Gives the compiled engine. After a failure, the next call tries again. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Starts a worker, and hands it the engine. */
export async function startWorker(): Promise<Worker> {
  return newWorker({ module: await engineModule() });
}
