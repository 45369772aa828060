// Keeps the tab open and awake while stakes need it, and calls the visitor back to it.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { mustStayOpen, needsLookingAfter } from "../app/stakes-flags.ts";
import { urgentTitle } from "../ui/title.ts";
import type { Job } from "./job.ts";
import { notify } from "./notifications.ts";
import { jobs, openStakes, overview } from "./service.ts";
import { callOf } from "./status.ts";
import { gameNameOf, noteSeen, shownJob, tables } from "./tables.ts";

/** Whether a match, an offer or a payment needs this tab now. */
export const isBusy: ReadonlySignal<boolean> = computed(
  () => overview.value?.accounts.some((account) => account.is_busy) ?? false,
);

const isHidden = signal(document.hidden);
document.addEventListener("visibilitychange", () => {
  isHidden.value = document.hidden;
});

/** The browser drops a wake lock whenever the tab is hidden, so it is taken anew each time that it is shown. */
function keepAwake(): (() => void) | undefined {
  if (!isBusy.value || isHidden.value) return undefined;
  // A browser refuses when the battery is low, and the warning before the stake covers that.
  const lock = navigator.wakeLock?.request("screen").catch(() => undefined);
  return () => void lock?.then((held) => held?.release());
}

function warnBeforeClosing(): (() => void) | undefined {
  if (!isBusy.value) return undefined;
  const warn = (event: Event): void => event.preventDefault();
  addEventListener("beforeunload", warn);
  return () => removeEventListener("beforeunload", warn);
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

function noteResults(): void {
  for (const job of jobs.value) {
    if (job.isDismissed.value || (job === shownJob.value && !isHidden.value)) noteSeen(job);
  }
}

function holdUpdates(): void {
  const hasJob = jobs.value.some((job) => !job.ending.value);
  const isUnknown = overview.value === null && needsLookingAfter.value;
  mustStayOpen.value = isBusy.value || hasJob || isUnknown;
}

/** Starts the worker, and all that the tab does for it. None of it waits for a timer. */
export function keepVigil(): void {
  openStakes();
  for (const duty of [keepAwake, warnBeforeClosing, callVisitor, noteResults, holdUpdates])
    effect(duty);
}
