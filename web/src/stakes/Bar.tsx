// The bar above every screen, which says until when the tab must stay open and leads back to each match.

import type { JSX } from "preact";
import { needsLookingAfter } from "../app/stakes-flags.ts";
import { Icon } from "../ui/Icon.tsx";
import type { Job } from "./job.ts";
import { overview, standing } from "./service.ts";
import { callOf } from "./status.ts";
import { gameNameOf, jobHash, shownJob, tables } from "./tables.ts";
import { isBusy } from "./vigil.ts";
import { localTime } from "./words.ts";
import "./Bar.css";

export { keepVigil } from "./vigil.ts";

function stateOf(job: Job): string {
  const { offer, info } = job.state.value;
  if (job.ask.value) return "Waiting for you";
  if (job.ending.value && !job.isPlayedOut) return "It has not started";
  if (info.value) return callOf(job)?.title ?? "Under way";
  return offer.value ? "Your offer stands" : "Getting ready";
}

function TableLink({ job }: { job: Job }): JSX.Element {
  const label = `${gameNameOf(job)}: ${stateOf(job)}`;
  return (
    <span class="stakes-bar-link">
      <a href={jobHash(job)}>
        {label} <Icon name="next" />
      </a>
      {(job.isPlayedOut || job.ending.value) && (
        <button type="button" aria-label={`Dismiss: ${label}`} onClick={() => job.dismiss()}>
          <Icon name="close" />
        </button>
      )}
    </span>
  );
}

function demand(): string | null {
  if (!isBusy.value) return null;
  const open = overview.value?.matches.filter((row) => !row.is_finished && !row.is_elsewhere);
  if (!open?.length) return "Keep this tab open";
  const until = localTime(Math.max(...open.map((row) => row.over_by)));
  return `Keep this tab open until ${until}`;
}

/** What the list of stakes has to tell, if anything. */
function concern(): string | null {
  const { accounts = [], matches = [] } = overview.value ?? {};
  if (needsLookingAfter.value) {
    if (standing.value.is === "elsewhere") return "Another tab looks after your stakes";
    if (standing.value.is === "failing") return "Your stakes are not being looked after";
  }
  if (accounts.some((account) => account.lacks)) return "A match needs more gas";
  if (accounts.some((account) => account.trouble)) return "A play account has trouble";
  const isAstray = matches.some((row) => row.is_elsewhere && !row.is_finished);
  return isAstray ? "A match is not being played here" : null;
}

export function Bar(): JSX.Element | null {
  const others = tables().filter((job) => job !== shownJob.value);
  const [text, link] = [demand(), concern()];
  if (!text && !link && others.length === 0) return null;
  return (
    <aside class="stakes-bar" aria-label="Stakes">
      {text && (
        <p>
          <Icon name="coins" /> {text}
        </p>
      )}
      {others.map((job) => (
        <TableLink key={job.name} job={job} />
      ))}
      {link && (
        <span class="stakes-bar-link">
          <a href="#/stakes">
            {link} <Icon name="next" />
          </a>
        </span>
      )}
    </aside>
  );
}
