// Asks the engine about the rules, outside any match.

import { startWorker } from "./module.ts";
import type { Answers, EngineEvent, Questions } from "./types.ts";
import type { Reply, ToWorker } from "./worker.ts";

/** How far some long work has come. */
export type Progress = Extract<EngineEvent, { event: "progress" }>;

interface Waiting {
  resolve(answer: string): void;
  reject(error: Error): void;
  onProgress?(progress: Progress): void;
}

/** A worker that answers questions in the order in which they are asked. */
export class Desk {
  #worker: Promise<Worker> | undefined;
  #waiting: Waiting[] = [];

  /** Asks a question. It fails with the engine's own words if the engine refuses it. */
  async ask<Name extends keyof Questions>(
    name: Name,
    question: Questions[Name],
    onProgress?: (progress: Progress) => void,
  ): Promise<Answers[Name]> {
    const answer = await new Promise<string>((resolve, reject) => {
      this.#waiting.push({ resolve, reject, onProgress });
      const message: ToWorker = { name, question: JSON.stringify(question) };
      this.#worker ??= this.#start();
      this.#worker.then(
        (worker) => worker.postMessage(message),
        () => this.close("the game could not be loaded"),
      );
    });
    return JSON.parse(answer);
  }

  /** Ends the worker, and fails all open questions for this reason. The next question starts another. */
  close(reason = "the work was cancelled"): void {
    this.#worker?.then((worker) => worker.terminate()).catch(() => undefined);
    this.#worker = undefined;
    for (const waiting of this.#waiting.splice(0)) waiting.reject(new Error(reason));
  }

  async #start(): Promise<Worker> {
    const worker = await startWorker();
    worker.onerror = (error) => this.close(`the engine has stopped: ${error.message}`);
    worker.onmessage = ({ data }: MessageEvent<Reply | string>) => {
      if (typeof data === "string") this.#waiting[0]?.onProgress?.(JSON.parse(data));
      else if ("answer" in data) this.#waiting.shift()?.resolve(data.answer);
      else this.#waiting.shift()?.reject(new Error(data.refusal));
    };
    return worker;
  }
}

/** The desk for quick questions. Long work, such as a proof, gets a `new Desk()` of its own. */
export const desk: Desk = new Desk();
