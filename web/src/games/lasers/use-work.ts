// Runs some of the engine's work for as long as a component wants it.

import { useEffect, useState } from "preact/hooks";
import { Desk, type Progress } from "../../engine/desk.ts";
import { reasonOf } from "../../ui/words.ts";

export type Work<Value> =
  | { state: "working"; progress?: Progress }
  | { state: "done"; value: Value }
  | { state: "failed"; reason: string };

/** The work gets a desk of its own for long questions, whose worker starts only if it is asked one. */
type Job<Value> = (
  own: Desk,
  onProgress: (progress: Progress) => void,
  unwanted: AbortSignal,
) => Promise<Value>;

/** Starts the job, and again whenever `subject` changes. A job that is no longer wanted is cancelled. */
export function useWork<Value>(subject: string, job: Job<Value>): Work<Value> {
  const [latest, setLatest] = useState<{ subject: string; work: Work<Value> }>();

  useEffect(() => {
    const own = new Desk();
    const stop = new AbortController();
    const show = (work: Work<Value>): void => {
      if (!stop.signal.aborted) setLatest({ subject, work });
    };
    job(own, (progress) => show({ state: "working", progress }), stop.signal)
      .then((value) => show({ state: "done", value }))
      .catch((error: unknown) => show({ state: "failed", reason: reasonOf(error) }))
      .finally(() => own.close());
    return () => {
      stop.abort();
      own.close();
    };
  }, [subject]);

  return latest?.subject === subject ? latest.work : { state: "working" };
}
