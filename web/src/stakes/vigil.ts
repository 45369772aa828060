// Keeps the tab open and awake while stakes need it, and calls the visitor back to it.

import { computed, effect, type ReadonlySignal } from "@preact/signals";
import { mustStayOpen, needsLookingAfter } from "../app/stakes-flags.ts";
import { urgentTitle } from "../ui/title.ts";
import type { Job } from "./job.ts";
import { notify } from "./notifications.ts";
import { jobs, openStakes, overview } from "./service.ts";
import { callOf } from "./status.ts";
import { gameNameOf, tables } from "./tables.ts";

/** Whether a match, an offer or a payment needs this tab now. */
export const isBusy: ReadonlySignal<boolean> = computed(
  () => overview.value?.accounts.some((account) => account.is_busy) ?? false,
);

/** Holds a wake lock until the signal aborts. The browser drops it whenever the tab is hidden. */
function keepAwake(signal: AbortSignal): void {
  async function request(): Promise<void> {
    if (document.hidden) return;
    // A browser refuses when the battery is low, and the warning before the stake covers that.
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) await lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  document.addEventListener("visibilitychange", request, { signal });
  void request();
}

function holdTab(): (() => void) | undefined {
  if (!isBusy.value) return undefined;
  const holding = new AbortController();
  const { signal } = holding;
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
  keepAwake(signal);
  return () => holding.abort();
}

const lastCalls = new WeakMap<Job, string>();

function callVisitor(): void {
  const titles: string[] = [];
  for (const job of tables()) {
    const call = callOf(job);
    const key = call ? `${call.title} ${call.occasion}` : "";
    const isNew = key !== lastCalls.get(job);
    lastCalls.set(job, key);
    if (!call) continue;
    const title = `${call.title} · ${gameNameOf(job)}`;
    if (isNew) notify(title, call.text, job.name);
    if (job.isPlayedOut) titles.push(title);
    else titles.unshift(title);
  }
  urgentTitle.value = titles[0];
}

function holdUpdates(): void {
  const hasJob = jobs.value.some((job) => !job.ending.value);
  const isUnknown = overview.value === null && needsLookingAfter.value;
  mustStayOpen.value = isBusy.value || hasJob || isUnknown;
}

/** Starts the worker, and all that the tab does for it. None of it waits for a timer. */
export function keepVigil(): void {
  openStakes();
  for (const duty of [holdTab, callVisitor, holdUpdates]) effect(duty);
}
