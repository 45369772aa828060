// Runs a screen's activity: it takes the lock, starts the worker, and can start again after a stop.

import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { missingForStorage } from "../app/features.ts";
import { savedName } from "../app/naming.ts";
import { homeRelays } from "../app/relays.ts";
import { ActivityWorker } from "../engine/activity.ts";
import { BUILD } from "../engine/module.ts";
import type { Activity, Command, EngineEvent, FailureKind, Order } from "../engine/types.ts";
import { listed } from "../ui/words.ts";
import { saveFile } from "./files.ts";
import { lockMatches, type Release } from "./lock.ts";
import { record, recordLeaving } from "./records.ts";
import { ActivityState, type Running } from "./state.ts";

const USES_STORAGE: Activity["activity"][] = ["practice", "host", "join", "resume", "replay"];
const NEEDS_OWN_RELAYS: Activity["activity"][] = ["host", "lobby"];

/** Why an activity does not run. */
export interface Stop {
  kind: FailureKind | "other_tab" | "taken_over";
  message?: string;
}

/** Settles when this tab's last activity has let go of the stored matches. */
let storageIsFree: Promise<unknown> = Promise.resolve();

export class Runner implements Running {
  readonly state = signal(new ActivityState());
  readonly stop = signal<Stop | null>(null);
  /** What is being run, or was when it stopped. */
  activity: Activity;
  /** The relays that the visitor has agreed to reach. */
  allowed: string[];
  keepsMatches: boolean;
  #worker: ActivityWorker | undefined;
  /** Counts the starts and halts, so that a start which was overtaken gives up. */
  #attempt = 0;

  constructor(activity: Activity, allowed: string[]) {
    this.activity = activity;
    this.allowed = allowed;
    this.keepsMatches = USES_STORAGE.includes(activity.activity);
  }

  /** Starts the activity, or goes on with its match. With `steal`, another tab has to stand back. */
  start({ steal = false } = {}): void {
    this.halt();
    this.activity = this.#continuation();
    this.state.value = new ActivityState();
    this.stop.value = null;
    const attempt = this.#attempt;
    if (!this.keepsMatches) return void this.#run(attempt);
    storageIsFree = storageIsFree.then(() => this.#runWithLock(attempt, steal));
  }

  startWithoutSaving(): void {
    this.keepsMatches = false;
    this.start();
  }

  /** Ends the worker at once, as closing the tab would. */
  halt(): void {
    this.#attempt += 1;
    this.#worker?.terminate();
  }

  /** Ends the activity for good, since the visitor has gone elsewhere. */
  leave(): void {
    this.#attempt += 1;
    if (!this.stop.value) recordLeaving(this);
    this.#worker?.leave();
    // Bots need no goodbye, and the next match should not wait for one.
    if (this.#isAlone()) this.#worker?.terminate();
  }

  order(order: Order): void {
    this.#worker?.order(order);
  }

  readonly command = (command: Command): void => {
    this.state.value.noteSent(command);
    this.order({ order: "play", command });
  };

  readonly choose = (choice: unknown): void => {
    this.command(this.state.value.commandFor(choice));
  };

  #isAlone(): boolean {
    const { activity } = this.activity;
    const isPractice = activity === "practice" || this.state.value.info.value?.part === "practice";
    return isPractice || activity === "replay" || activity === "replay_file";
  }

  #continuation(): Activity {
    const info = this.state.value.info.value;
    const offer = this.state.value.offer.value;
    if (!this.keepsMatches || this.activity.activity === "replay") return this.activity;
    if (info) return { activity: "resume", id: info.id };
    return offer ? { activity: "join", invitation: offer.invitation } : this.activity;
  }

  async #runWithLock(attempt: number, steal: boolean): Promise<void> {
    const stopWith = (stop: Stop): void => {
      if (attempt !== this.#attempt) return;
      this.halt();
      this.stop.value = stop;
    };
    const missing = missingForStorage();
    if (missing.length > 0) {
      return stopWith({ kind: "no_storage", message: `it lacks ${listed(missing)}` });
    }
    let worker: ActivityWorker | undefined;
    let release: Release | null;
    try {
      release = await lockMatches(steal, () => {
        // The worker may be saying its goodbye, and even that must end now.
        worker?.terminate();
        stopWith({ kind: "taken_over" });
      });
    } catch {
      return stopWith({ kind: "no_storage" });
    }
    if (!release) return stopWith({ kind: "other_tab" });
    worker = await this.#run(attempt);
    await worker?.ended;
    release();
  }

  async #run(attempt: number): Promise<ActivityWorker | undefined> {
    const relays = this.#isAlone() ? [] : await homeRelays();
    const name = await savedName();
    if (attempt !== this.#attempt) return undefined;
    if (relays.length === 0 && NEEDS_OWN_RELAYS.includes(this.activity.activity)) {
      this.stop.value = { kind: "no_relay", message: "this site names no relay" };
      return undefined;
    }
    const { allowed, keepsMatches } = this;
    const visitor = { name, relays, allowed, keeps_matches: keepsMatches, build: BUILD };
    this.allowed = [...new Set([...allowed, ...relays])];
    this.#worker = new ActivityWorker(this.activity, visitor, (event) => this.#take(event));
    return this.#worker;
  }

  #take(event: EngineEvent): void {
    this.state.value.take(event);
    record(this, event);
    if (event.event === "file") saveFile(event.name, event.bytes);
    if (event.event === "failed") this.stop.value = event;
    if (event.event === "left") this.stop.value = { kind: "other", message: "the match has ended" };
  }
}

/** Runs an activity for as long as the component is drawn. Only the first arguments count. */
export function useRunner(activity: Activity, allowed: string[] = []): Runner {
  const runner = useMemo(() => new Runner(activity, allowed), []);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // A page in the back-forward cache is frozen, and would keep the lock and the files from other tabs.
    addEventListener("pagehide", () => runner.halt(), { signal });
    addEventListener("pageshow", (event) => event.persisted && runner.start(), { signal });
    runner.start();
    return () => {
      listening.abort();
      runner.leave();
    };
  }, [runner]);
  return runner;
}
