// The tab's one worker for stakes. It runs whichever screen is shown, and is started again if it crashes.

import { batch, type Signal, signal } from "@preact/signals";
import { missingForStorage } from "../app/features.ts";
import { savedName } from "../app/naming.ts";
import { homeRelays } from "../app/relays.ts";
import { areStakesOpen, needsLookingAfter } from "../app/stakes-flags.ts";
import { BUILD, startWorker } from "../engine/module.ts";
import type {
  EngineEvent,
  FailureKind,
  StakesNews,
  StakesOrder,
  Task,
  Visitor,
} from "../engine/types.ts";
import type { ToWorker } from "../engine/worker.ts";
import { listed } from "../ui/words.ts";
import { chains, loadChains, nodesOf } from "./chains.ts";
import { Job } from "./job.ts";
import { seekLock } from "./lock.ts";

/** The pause before each restart of a worker that keeps failing. The last one is repeated. */
const PAUSES_MS = [0, 500, 2000, 5000];
/** A worker that has run for this long is restarted without a pause. */
const HEALTHY_MS = 30_000;
const RELOAD_MS = 1000;

export type Overview = Extract<StakesNews, { news: "overview" }>;

export type Standing =
  | { is: "closed" | "starting" | "running" | "elsewhere" }
  | { is: "failing"; kind: FailureKind; message: string };

/** Whether the worker runs in this tab. */
export const standing: Signal<Standing> = signal({ is: "closed" });
/** All play accounts and matches. It is null unless the worker runs in this tab, or is being restarted. */
export const overview: Signal<Overview | null> = signal(null);
/** This tab's jobs, oldest first. Those that have ended stay. */
export const jobs: Signal<Job[]> = signal([]);

let worker: Worker | undefined;
let stopSeeking: (() => void) | undefined;
/** Counts the starts and halts, so that a start which was overtaken gives up. */
let attempt = 0;
let failures = 0;
let startedAt = 0;
/** Settles once the worker that runs, or the next one, takes orders. */
let whenRunning: Promise<Worker>;
let markRunning: (running: Worker) => void;
/** The jobs that the present worker knows. The others wait for a worker. */
const begun = new Set<Job>();

function awaitNextWorker(): void {
  whenRunning = new Promise((resolve) => {
    markRunning = resolve;
  });
}

function post(to: Worker | undefined, order: StakesOrder): void {
  to?.postMessage({ stakesOrder: JSON.stringify(order) } satisfies ToWorker);
}

async function visitorWith(allowed: string[]): Promise<Visitor> {
  const [name, relays] = await Promise.all([savedName(), homeRelays()]);
  return { name, relays, allowed, keeps_matches: true, build: BUILD };
}

function addJob(name: string, task: Task | null): Job {
  const job: Job = new Job(name, task, (order) => {
    if (begun.has(job)) post(worker, { to: "job", job: name, order });
    else if (order.order === "leave") job.take({ event: "left" });
  });
  job.listen(() => job.ending.value && begun.delete(job));
  jobs.value = [...jobs.value.filter((other) => other.name !== name), job];
  return job;
}

function takeEvent(name: string, event: EngineEvent): void {
  const job = [...begun].find((known) => known.name === name) ?? addJob(name, null);
  begun.add(job);
  job.take(event);
}

function takeOverview(news: Overview): void {
  batch(() => {
    overview.value = news;
    if (standing.value.is !== "running") standing.value = { is: "running" };
    const isNeeded = news.accounts.some((account) => account.needs_looking_after);
    if (isNeeded !== needsLookingAfter.value) needsLookingAfter.set(isNeeded);
  });
  if (worker) markRunning(worker);
}

function take(news: StakesNews): void {
  if (news.news === "failed") restartAfter(news.kind, news.message);
  else if (news.news === "job") takeEvent(news.job, news.event);
  else takeOverview(news);
}

/** Ends the worker at once, with its jobs. What it has stored stays. */
function halt(message: string): void {
  attempt += 1;
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = undefined;
  if (standing.value.is === "running") awaitNextWorker();
  for (const job of [...begun]) job.take({ event: "failed", kind: "other", message });
}

function restartAfter(kind: FailureKind, message: string): void {
  halt(message);
  standing.value = { is: "failing", kind, message };
  if (kind === "no_storage") return;
  if (Date.now() - startedAt > HEALTHY_MS) failures = 0;
  void run(PAUSES_MS[Math.min(failures++, PAUSES_MS.length - 1)]);
}

async function run(pauseMs = 0): Promise<void> {
  const own = ++attempt;
  const nodes = (await loadChains()).map((chain) => ({ id: chain.id, nodes: nodesOf(chain) }));
  const site = { origin: location.origin, chains: nodes, visitor: await visitorWith([]) };
  const started = await startWorker().catch(() => undefined);
  if (own !== attempt) return started?.terminate();
  startedAt = Date.now();
  let hasAnswered = false;
  function onCrash(message: string): void {
    if (own !== attempt) return;
    // A worker whose code has not loaded cannot make the pause before the next try.
    if (hasAnswered || failures === 0) restartAfter("other", message);
    else setTimeout(() => own === attempt && restartAfter("other", message), RELOAD_MS);
  }
  if (!started) return onCrash("the game could not be loaded. Check your connection");
  worker = started;
  worker.onmessage = ({ data }: MessageEvent<string>) => {
    hasAnswered = true;
    take(JSON.parse(data));
  };
  worker.onerror = (error) => {
    error.preventDefault();
    onCrash(`the engine has stopped: ${error.message ?? "its code could not be loaded"}`);
  };
  worker.postMessage({ stakesSite: JSON.stringify(site), pauseMs } satisfies ToWorker);
}

function standBack(is: "closed" | "elsewhere"): void {
  batch(() => {
    halt("another tab has taken over");
    standing.value = { is };
    overview.value = null;
  });
}

function seek(steal: boolean): void {
  stopSeeking?.();
  areStakesOpen.value = true;
  standing.value = { is: "starting" };
  const missing = missingForStorage();
  if (missing.length > 0) return void restartAfter("no_storage", `it lacks ${listed(missing)}`);
  stopSeeking = seekLock(steal, {
    onHeld() {
      standing.value = { is: "starting" };
      void run();
    },
    onElsewhere: () => standBack("elsewhere"),
    onDenied: () => restartAfter("no_storage", "the browser lets this page store nothing"),
  });
}

/** Starts the worker, unless that has been done. If another tab runs it, this one waits its turn. */
export function openStakes(): void {
  if (standing.peek().is === "closed") seek(false);
}

/** Runs the worker in this tab, and has the tab that runs it stand back. */
export function takeOver(): void {
  if (standing.value.is === "elsewhere") seek(true);
}

/** Starts this tab's worker again, so that it uses the nodes that are chosen now. */
export function restartStakes(): void {
  if (!worker) return;
  halt("the nodes have been changed");
  standing.value = { is: "starting" };
  void run();
}

/** Starts a job as soon as the worker runs in this tab. `allowed` has the relays that the visitor agreed to. */
export function startJob(task: Task, allowed: string[] = []): Job {
  openStakes();
  const job = addJob(crypto.randomUUID().slice(0, 8), task);
  void visitorWith(allowed).then(async (visitor) => {
    const running = await whenRunning;
    if (job.ending.value) return;
    begun.add(job);
    post(running, { to: "start", job: job.name, task, visitor });
  });
  return job;
}

export function findJob(name: string | null | undefined): Job | undefined {
  return jobs.value.find((job) => job.name === name);
}

/** Has a play account's money sent to its wallet as soon as no match needs it. */
export function sendBack(account: string): void {
  void whenRunning.then((running) => post(running, { to: "send_back", account }));
}

awaitNextWorker();

// A page in the back-forward cache is frozen, and would keep the lock and the files from other tabs.
addEventListener("pagehide", () => {
  stopSeeking?.();
  standBack("closed");
});
addEventListener("pageshow", () => areStakesOpen.value && openStakes());
// A worker that was started while site.json could not be read knows no chain.
addEventListener("online", () => chains.value?.length === 0 && restartStakes());
