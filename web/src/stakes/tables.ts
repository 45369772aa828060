// Tells which job belongs to which match, and where each is shown.

import { type Signal, signal } from "@preact/signals";
import { GAME_NAMES } from "../app/plan.ts";
import { texts } from "../app/preferences.ts";
import type { AccountRow, Invited, MatchRow } from "../engine/types.ts";
import { type Stored, stored } from "../ui/stored.ts";
import type { Job } from "./job.ts";
import { findJob, jobs, overview } from "./service.ts";
import { isSameAccount } from "./words.ts";

const MOST_SEEN = 20;
/** The ids of the last matches whose results the visitor has seen. */
const seen: Stored<string[]> = stored("seen-results", 1, texts);

/** The job whose screen is shown. */
export const shownJob: Signal<Job | null> = signal(null);

export function jobHash(job: Job): string {
  return `#/stakes/job/${job.name}`;
}

export function matchHash(id: string): string {
  return `#/stakes/match/${id}`;
}

export function findRow(id: string | undefined): MatchRow | undefined {
  return overview.value?.matches.find((row) => row.id === id);
}

export function rowOf(job: Job): MatchRow | undefined {
  const row = findRow(job.state.value.info.value?.id);
  return row ?? overview.value?.matches.find((known) => known.job === job.name);
}

export function accountOf(row: MatchRow): AccountRow | undefined {
  return overview.value?.accounts.find(
    ({ account, chain_id }) => isSameAccount(account, row.account) && chain_id === row.chain_id,
  );
}

/** The job that goes on with the match of one that has ended too early, or else that one itself. */
export function latestOf(job: Job): Job {
  if (!job.ending.value || job.task?.task === "replay") return job;
  return findJob(rowOf(job)?.job) ?? job;
}

function isMatchJob({ task }: Job): boolean {
  return task === null || task.task === "host" || task.task === "join";
}

/** Remembers that the visitor has seen a job's result, if it has one. */
export function noteSeen(job: Job): void {
  const id = job.state.value.info.value?.id;
  if (!id || !job.isPlayedOut || seen.value.includes(id)) return;
  seen.set([id, ...seen.value].slice(0, MOST_SEEN));
}

/** Whether a job only waits for the end of a match to be final, and the visitor knows that end. */
function isOldNews(job: Job): boolean {
  const { snapshot, offer } = job.state.value;
  const isIdle = job.isPlayedOut || !(snapshot.value || offer.value || job.ask.value);
  return job.task === null && isIdle && seen.value.includes(rowOf(job)?.id ?? "");
}

function isWorthShowing(job: Job): boolean {
  if (!isMatchJob(job) || job.isDismissed.value || isOldNews(job)) return false;
  if (!job.hasEnded || job.isPlayedOut) return true;
  // A match whose job has failed gets another, but a failed offer has only this one to say why.
  return job.ending.value?.event === "failed" && job.task !== null && !rowOf(job);
}

/** The jobs with a match or an offer to which the visitor may want to go back. */
export function tables(): Job[] {
  return overview.value ? jobs.value.filter(isWorthShowing) : [];
}

export function gameNameOf(job: Job): string {
  const { info, offer, preview } = job.state.value;
  const game = (info.value ?? offer.value ?? preview.value ?? rowOf(job))?.game;
  return game ? GAME_NAMES[game.screen] : "Your match";
}

/** Where an invitation leads if this browser has its offer or its match already. */
export function knownPlace({ id, invitation }: Invited): string | null {
  const job = jobs.value.find(({ task, state, hasEnded, isLeaving }) => {
    const own = task?.task === "join" ? task : state.value.offer.value;
    return !hasEnded && !isLeaving.value && own?.invitation === invitation;
  });
  if (job) return jobHash(job);
  // An offer can be taken again after a deposit for it was called off.
  const row = overview.value?.matches.find(({ status, ...ids }) => {
    const isCalledOff = status?.status === "cancelled" || status?.status === "no_seat";
    return ids.id === id || (ids.offer === id && !isCalledOff);
  });
  return row ? matchHash(row.id) : null;
}
