// A short job without a match, shown in place: what it asks, how far it is, and how it has ended.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ActivityNotice } from "../match/Alerts.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { sentence } from "../ui/words.ts";
import { AskPanel } from "./AskPanel.tsx";
import type { Job } from "./job.ts";

interface Props {
  job: Job;
  /** What is said when it has ended well. */
  done: string;
}

export function Errand({ job, done }: Props): JSX.Element {
  const state = job.state.value;
  const progress = state.progress.value;
  const ending = job.ending.value;
  // No other screen could answer its question.
  useLayoutEffect(() => () => void (job.ask.value && job.leave()), [job]);
  return (
    <>
      <AskPanel job={job} />
      {!ending && !job.ask.value && (
        <ProgressBar {...progress} label={progress?.step ?? "Working"} />
      )}
      <ActivityNotice state={state} />
      {ending?.event === "failed" && <Notice tone="error">{sentence(ending.message)}</Notice>}
      {ending?.event === "left" && !job.isLeaving.value && <p role="status">{done}</p>}
    </>
  );
}
