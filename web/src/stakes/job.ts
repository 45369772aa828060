// One job of the worker for stakes, as the page sees it. It outlasts the screen that has started it.

import { batch, signal } from "@preact/signals";
import type { Answer, Ask, Command, EngineEvent, Order, Task } from "../engine/types.ts";
import { saveFile } from "../match/files.ts";
import { ActivityState, type EventOf, type Running } from "../match/state.ts";
import { Prompt } from "./wallet/prompt.ts";

export type Ending = EventOf<"left" | "failed">;

export class Job implements Running {
  readonly name: string;
  /** What it was started for. It is null for a match that the worker has taken up by itself. */
  readonly task: Task | null;
  readonly state = signal(new ActivityState());
  /** What it needs of the visitor now. */
  readonly ask = signal<Ask | null>(null);
  /** How the wallet's prompt for that stands. */
  readonly prompt = signal(new Prompt());
  /** Its last event, once it has ended. */
  readonly ending = signal<Ending | null>(null);
  /** Whether it has been told to leave. */
  readonly isLeaving = signal(false);
  /** Whether the visitor has seen how it ended, so that nothing need lead to it. */
  readonly isDismissed = signal(false);
  readonly keepsMatches = true;
  readonly order: (order: Order) => void;
  /** Whether the visitor has just agreed to a payment, so that the wallet may be asked for it once. */
  mayPrompt = false;
  readonly #listeners: ((event: EngineEvent) => void)[] = [];

  constructor(name: string, task: Task | null, order: (order: Order) => void) {
    this.name = name;
    this.task = task;
    this.order = order;
  }

  readonly command = (command: Command): void => {
    this.state.value.noteSent(command);
    this.order({ order: "play", command });
  };

  readonly choose = (choice: unknown): void => {
    this.command(this.state.value.commandFor(choice));
  };

  answer(answer: Answer): void {
    this.ask.value = null;
    this.order({ order: "answer", answer });
  }

  /** Declines, withdraws an offer, takes back a deposit, or leaves a finished match. */
  leave(): void {
    if (this.ending.value || this.isLeaving.value) return;
    this.isLeaving.value = true;
    this.order({ order: "leave" });
  }

  get hasEnded(): boolean {
    return this.ending.value !== null;
  }

  /** Whether its match is over, and no rematch is being set up. */
  get isPlayedOut(): boolean {
    const snapshot = this.state.value.snapshot.value;
    const isRematch = snapshot?.aftermath?.rematch === "agreed" && !this.hasEnded;
    return snapshot?.is_finished === true && !isRematch;
  }

  /** Lets go of the job if nothing but its result is left. A match or an offer goes on. */
  dismiss(): void {
    if (!this.ending.value && !this.isPlayedOut) return;
    this.isDismissed.value = true;
    this.leave();
  }

  /** Passes on every later event, after the job's own signals have taken it. */
  listen(listener: (event: EngineEvent) => void): void {
    this.#listeners.push(listener);
  }

  take(event: EngineEvent): void {
    batch(() => {
      this.state.value.take(event);
      if (event.event === "ask") this.#takeAsk(event.ask);
      if (event.event === "file") saveFile(event.name, event.bytes);
      if (event.event === "left" || event.event === "failed") {
        this.ask.value = null;
        this.ending.value = event;
      }
    });
    for (const listener of this.#listeners) listener(event);
  }

  #takeAsk(ask: Ask | null): void {
    // A question after the end is about a rematch, which starts afresh.
    if (ask && this.state.value.snapshot.value?.is_finished) this.state.value = new ActivityState();
    // A payment that is asked for again may be open in the wallet, or on its way already.
    const isSamePayment = ask?.ask === "pay" && this.ask.value?.ask === "pay";
    if (!isSamePayment) this.prompt.value = new Prompt();
    this.ask.value = ask;
  }
}
