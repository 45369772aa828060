// What a job shows while it has no board: the wait before one, and an end without one.

import type { JSX } from "preact";
import { isScreenName } from "../app/plan.ts";
import { ActivityNotice } from "../match/Alerts.tsx";
import { Message } from "../ui/Message.tsx";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { useTitle } from "../ui/title.ts";
import { sentence } from "../ui/words.ts";
import type { Job } from "./job.ts";
import { ServiceGate } from "./ServiceGate.tsx";
import { statusText } from "./status.ts";
import { rowOf } from "./tables.ts";
import "../match/Starting.css";

function StakesLink(): JSX.Element {
  return (
    <a class="button quiet" href="#/stakes">
      Your stakes
    </a>
  );
}

function titleOf(job: Job): string {
  if (job.task?.task === "replay") return "Opening the replay";
  return job.isLeaving.value ? "Calling it off" : "Getting your match ready";
}

export function Preparing({ job }: { job: Job }): JSX.Element {
  const state = job.state.value;
  const progress = state.progress.value;
  const snapshot = state.snapshot.value;
  const step = progress?.step ?? (snapshot ? statusText(snapshot.status) : "Getting ready");
  const canCancel = job.task?.task !== "replay" && !snapshot?.has_started && !job.isLeaving.value;
  const cancel = (): void => (snapshot ? job.command({ command: "cancel" }) : job.leave());
  const title = titleOf(job);
  useTitle(title);
  return (
    <div class="starting stack">
      <h1>{title}</h1>
      <ServiceGate>
        <ProgressBar {...progress} label={step} />
      </ServiceGate>
      <ActivityNotice state={state} />
      {canCancel && (
        <button type="button" class="button quiet" onClick={cancel}>
          Cancel
        </button>
      )}
    </div>
  );
}

/** The link with which the visitor tries a job's offer or invitation once more. */
function Retry({ job: { task } }: { job: Job }): JSX.Element | null {
  if (task?.task === "join") {
    return (
      <a class="button primary" href={`#${task.invitation}`}>
        Back to the invitation
      </a>
    );
  }
  if (task?.task !== "host" || !isScreenName(task.setup.game)) return null;
  return (
    <a class="button primary" href={`#/stakes/new/${task.setup.game}`}>
      Back to the terms
    </a>
  );
}

export function Ended({ job }: { job: Job }): JSX.Element {
  const ending = job.ending.value;
  const reason = ending?.event === "failed" && <p>{sentence(ending.message)}</p>;
  if (job.task?.task === "replay") {
    return (
      <Message icon="warning" title="This match cannot be replayed">
        {reason}
        <StakesLink />
      </Message>
    );
  }
  const snapshot = job.state.value.snapshot.value;
  if (reason && (snapshot?.is_finished ?? rowOf(job)?.is_finished) === false) {
    return (
      <Message icon="pause" title="Your match has stopped in this tab">
        {reason}
        <ServiceGate>
          <ProgressBar label="Taking it up again" />
        </ServiceGate>
        <StakesLink />
      </Message>
    );
  }
  return (
    <Message
      icon={reason ? "warning" : "undo"}
      title={reason ? "That did not work" : "It is called off"}
    >
      {reason}
      <p class="muted">Whatever you have paid goes back to your wallet by itself, less its gas.</p>
      <Retry job={job} />
      <StakesLink />
    </Message>
  );
}
