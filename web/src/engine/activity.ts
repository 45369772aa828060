// Runs one activity, such as a match, in a worker of its own.

import { startWorker } from "./module.ts";
import type { Activity, EngineEvent, Order, Visitor } from "./types.ts";
import type { ToWorker } from "./worker.ts";

/** How long an activity gets to say goodbye and to withdraw its offer. */
const LEAVING_MS = 4000;

export class ActivityWorker {
  /** Settles once the worker has been told to stop, for whatever reason. */
  readonly ended: Promise<void>;
  readonly #worker: Promise<Worker>;
  #markEnded = (): void => undefined;
  #onEvent: ((event: EngineEvent) => void) | null;

  /** Starts the activity. A worker that cannot start, or that crashes, gives a `failed` event. */
  constructor(activity: Activity, visitor: Visitor, onEvent: (event: EngineEvent) => void) {
    this.#onEvent = onEvent;
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
    this.#worker = startWorker();
    this.#worker.then(
      (worker) => {
        worker.onmessage = ({ data }: MessageEvent<string>) => this.#take(JSON.parse(data));
        worker.onerror = (error) => {
          error.preventDefault();
          this.#fail(`the game has stopped: ${error.message ?? "its code could not be loaded"}`);
        };
      },
      () => this.#fail("the game could not be loaded. Check your connection"),
    );
    this.#post({ activity: JSON.stringify(activity), visitor: JSON.stringify(visitor) });
  }

  order(order: Order): void {
    this.#post({ order: JSON.stringify(order) });
  }

  /** Asks the activity to end in good order. No event is passed on after this. */
  leave(): void {
    this.#onEvent = null;
    this.order({ order: "leave" });
    setTimeout(() => this.terminate(), LEAVING_MS);
  }

  /** Ends the worker at once. What it has stored stays. */
  terminate(): void {
    this.#onEvent = null;
    this.#use((worker) => worker.terminate());
    this.#markEnded();
  }

  #take(event: EngineEvent): void {
    const onEvent = this.#onEvent;
    if (event.event === "left" || event.event === "failed") this.terminate();
    onEvent?.(event);
  }

  #fail(message: string): void {
    this.#take({ event: "failed", kind: "other", message });
  }

  #post(message: ToWorker): void {
    this.#use((worker) => worker.postMessage(message));
  }

  #use(action: (worker: Worker) => void): void {
    // The constructor has already reported a worker that did not start.
    this.#worker.then(action, () => undefined);
  }
}
