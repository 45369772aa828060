// Shows how an errand goes: what it asks, how far it has come, and what has gone wrong.

import type { JSX } from "preact";
import { AskPanel } from "../../../stakes/AskPanel.tsx";
import { Notice } from "../../../ui/Notice.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { sentence } from "../../../ui/words.ts";
import type { Errand } from "./errand.ts";

interface Props {
  errand: Errand | undefined;
  /** What the bar says while the engine names no step. */
  doing: string;
  /** If it is given, a failure has a button that calls it. */
  onRetry?(): void;
}

export function Steps({ errand, doing, onRetry }: Props): JSX.Element | null {
  if (errand?.failure !== undefined) {
    return (
      <>
        <Notice tone="error">
          <bdi>{sentence(errand.failure)}</bdi>
        </Notice>
        {onRetry && (
          <button type="button" class="button" onClick={onRetry}>
            Try again
          </button>
        )}
      </>
    );
  }
  if (!errand?.isRunning) return null;
  const { job } = errand;
  const notice = job.state.value.notice.value;
  const progress = job.state.value.progress.value;
  return (
    <>
      {notice && (
        <Notice tone="warning">
          <bdi>{notice}</bdi>
        </Notice>
      )}
      {job.ask.value && !job.isLeaving.value ? (
        <AskPanel job={job} />
      ) : (
        <ProgressBar {...progress} label={progress?.step ?? doing} />
      )}
    </>
  );
}
