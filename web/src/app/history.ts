// The list of this browser's matches. The matches themselves are in the engine's files.

import type { MatchInfo, Outcome, ScreenName, Snapshot } from "../engine/types.ts";
import { isRecord, type Stored, stored } from "../ui/stored.ts";
import { isScreenName } from "./plan.ts";
import { isText, texts } from "./preferences.ts";

/** The engine keeps only so many finished matches against bots. */
const MOST_FINISHED_PRACTICE = 30;
const MOST_ENTRIES = 200;
const OUTCOMES: Outcome[] = ["won", "drew", "lost"];

export interface Entry {
  id: string;
  screen: ScreenName;
  /** The challenge's name, if the match is one. */
  title: string | null;
  isFriendly: boolean;
  /** The name of each seat. */
  names: string[];
  seat: number;
  isFinished: boolean;
  outcome: Outcome | null;
  round: number;
  /** When it last changed, in milliseconds since 1970. */
  changedAt: number;
  /** The relays that the visitor agreed to reach for it. */
  relays: string[];
}

function cleanEntry(found: unknown): Entry[] {
  if (!isRecord(found) || !isText(found.id) || !isScreenName(found.screen)) return [];
  const whole = (value: unknown): number => (Number.isSafeInteger(value) ? Number(value) : 0);
  const entry: Entry = {
    id: found.id,
    screen: found.screen,
    title: isText(found.title) ? found.title : null,
    isFriendly: found.isFriendly === true,
    names: texts(found.names),
    seat: whole(found.seat),
    isFinished: found.isFinished === true,
    outcome: OUTCOMES.find((outcome) => outcome === found.outcome) ?? null,
    round: whole(found.round),
    changedAt: whole(found.changedAt),
    relays: texts(found.relays),
  };
  return [entry];
}

/** The matches, the last to change first. */
export const matches: Stored<Entry[]> = stored("matches", 1, (found) =>
  Array.isArray(found) ? found.flatMap(cleanEntry) : [],
);

export function findMatch(id: string): Entry | undefined {
  return matches.value.find((entry) => entry.id === id);
}

/** The match in which the visitor has begun a day's word. Without a day, it is today's in UTC. */
export function findDailyWord(day: string | null = null): Entry | undefined {
  const date = day ?? new Date().toISOString().slice(0, "2027-01-01".length);
  return matches.value.find((entry) => entry.title?.endsWith(` ${date}`));
}

export function forgetMatch(id: string): void {
  matches.set(matches.value.filter((entry) => entry.id !== id));
}

function pruned(entries: Entry[]): Entry[] {
  const finishedPractice = entries.filter((entry) => entry.isFinished && !entry.isFriendly);
  const dropped = new Set(finishedPractice.slice(MOST_FINISHED_PRACTICE));
  return entries.filter((entry) => !dropped.has(entry)).slice(0, MOST_ENTRIES);
}

/** Brings a match's entry up to date. A match against bots is listed from its first move on. */
export function noteMatch(info: MatchInfo, snapshot: Snapshot, relays: string[]): void {
  const isFriendly = info.part === "friendly";
  if (!isFriendly && snapshot.round === 0 && !snapshot.is_finished) return;
  const known = findMatch(info.id);
  const entry: Entry = {
    id: info.id,
    screen: info.game.screen,
    title: info.title,
    isFriendly,
    // After a reload, a player's name is known again only once they have spoken.
    names: snapshot.seats.map((seat, number) =>
      seat.has_own_name ? seat.name : (known?.names[number] ?? seat.name),
    ),
    seat: snapshot.seat ?? known?.seat ?? 0,
    isFinished: snapshot.is_finished,
    outcome: info.outcome,
    round: snapshot.round,
    changedAt: known?.changedAt ?? 0,
    relays: known?.relays ?? relays,
  };
  if (JSON.stringify(entry) === JSON.stringify(known)) return;
  const others = matches.value.filter((other) => other !== known);
  matches.set(pruned([{ ...entry, changedAt: Date.now() }, ...others]));
}
