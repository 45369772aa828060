// Keeps the visitor's progress in localStorage, in the format of the terminal's lasers.json.

import { signal } from "@preact/signals";
import { desk } from "../../engine/desk.ts";

const KEY = "fogbound.lasers";

/** Why progress lasts only for this visit, if it does. */
export const trouble = signal<string | undefined>(undefined);

/** The progress in use, with what the store held when it was last read or written. */
let known: { stored: string | null; progress: string | null; mayWrite: boolean } = {
  stored: null,
  progress: null,
  mayWrite: true,
};

function readStore(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    // The next write fails too, and tells the visitor.
    return null;
  }
}

/** Gives the progress, with whatever another tab has added. A store that cannot be read is left alone. */
export async function readProgress(): Promise<string | null> {
  const stored = readStore();
  if (stored === known.stored) return known.progress;
  const fault = await desk.ask("laser_check_progress", stored);
  known = { stored, progress: fault ? known.progress : stored, mayWrite: !fault };
  trouble.value = fault
    ? `What this browser has stored is left as it is, since ${fault}.`
    : undefined;
  return known.progress;
}

/** Lets the engine change the progress, and stores that. If another tab writes meanwhile, it starts again. */
export async function changeProgress<Answer extends { progress: string }>(
  change: (progress: string | null) => Promise<Answer>,
): Promise<Answer> {
  for (;;) {
    const progress = await readProgress();
    const answer = await change(progress);
    if (readStore() !== known.stored || progress !== known.progress) continue;
    known.progress = answer.progress;
    if (known.mayWrite) write(answer.progress);
    return answer;
  }
}

function write(progress: string): void {
  try {
    localStorage.setItem(KEY, progress);
    known.stored = progress;
    trouble.value = undefined;
  } catch {
    trouble.value = "This browser's storage is full or switched off.";
  }
}
