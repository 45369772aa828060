// Chooses the screen for every address under #/stakes.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isScreenName } from "../app/plan.ts";
import { replaceAddress } from "../app/route.ts";
import { HostForm } from "./HostForm.tsx";
import { JobPage } from "./JobPage.tsx";
import type { Job } from "./job.ts";
import { ServiceGate } from "./ServiceGate.tsx";
import { StakesPage } from "./StakesPage.tsx";
import { findJob, standing, startJob } from "./service.ts";
import { findRow } from "./tables.ts";

function Replay({ id }: { id: string }): JSX.Element {
  const job = useMemo(() => startJob({ task: "replay", id }), [id]);
  useLayoutEffect(() => () => job.leave(), [job]);
  return <JobPage job={job} />;
}

/** Shows a job of this tab. One from before a reload is gone, and its match is then in the list. */
function NamedJob({ name }: { name: string }): JSX.Element {
  const job = useMemo(() => findJob(name), [name]);
  useLayoutEffect(() => void (job || replaceAddress("#/stakes")), [job]);
  return job ? <JobPage job={job} /> : <StakesPage />;
}

/** Shows a match by its job. The list says what there is to know of one that has none. */
function MatchById({ id }: { id: string }): JSX.Element {
  const row = findRow(id);
  // A job that goes on to a rematch leaves this match's row, and is still the one to show.
  const job = useRef<Job | undefined>(undefined);
  job.current ??= findJob(row?.job);
  if (job.current) return <JobPage job={job.current} />;
  const getsJob = row && !row.is_finished && !row.is_elsewhere;
  if (standing.value.is === "running" && !getsJob) return <StakesPage />;
  return (
    <div class="starting stack">
      <h1>Opening your match</h1>
      <ServiceGate>
        <a class="button quiet" href="#/stakes">
          Your stakes
        </a>
      </ServiceGate>
    </div>
  );
}

export default function Stakes({ fragment }: { fragment: string }): JSX.Element {
  const [, , place, subject = ""] = fragment.split(/[/?]/);
  switch (place) {
    case "new":
      return <HostForm first={isScreenName(subject) ? subject : undefined} />;
    case "job":
      return <NamedJob name={subject} />;
    case "match":
      return <MatchById id={subject} />;
    case "replay":
      return <Replay id={subject} />;
    default:
      return <StakesPage />;
  }
}
