// What is going wrong in a match that goes on.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Snapshot } from "../engine/types.ts";
import { Notice } from "../ui/Notice.tsx";
import { sentence } from "../ui/words.ts";
import type { ActivityState } from "./state.ts";

const isOnline = signal(navigator.onLine);
for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    isOnline.value = navigator.onLine;
  });
}

/** The engine's last notice, until the visitor dismisses it. */
export function ActivityNotice({ state }: { state: ActivityState }): JSX.Element | null {
  const { notice } = state;
  if (!notice.value) return null;
  function dismiss(): void {
    notice.value = null;
  }
  return (
    <Notice tone="warning" onDismiss={dismiss}>
      {sentence(notice.value)}
    </Notice>
  );
}

/** What is wrong with some relays, one click further. */
export function Complaints({ complaints }: { complaints: string[] }): JSX.Element | null {
  if (complaints.length === 0) return null;
  return (
    <details class="complaints small">
      <summary>
        {complaints.length === 1
          ? "A relay has trouble"
          : `${complaints.length} relays have trouble`}
      </summary>
      {complaints.map((complaint) => (
        <p key={complaint}>
          <bdi>{complaint}</bdi>
        </p>
      ))}
    </details>
  );
}

function Connection({ snapshot }: { snapshot: Snapshot }): JSX.Element | null {
  const { channel, relay_complaints: complaints } = snapshot;
  if (snapshot.level !== null || snapshot.is_finished || !channel) return null;
  const hasNoRelay = channel.state === "channel" && channel.relays === 0;
  // A match that has only just opened has no relay yet, and no complaint either.
  const isCutOff = !isOnline.value || (hasNoRelay && complaints.length > 0);
  if (!isCutOff) return <Complaints complaints={complaints} />;
  return (
    <Notice tone="warning">
      <strong>{isOnline.value ? "The connection is lost." : "You are offline."}</strong> The match
      goes on as soon as it is back.{!snapshot.is_friendly && " Your clock runs meanwhile."}
      <Complaints complaints={complaints} />
    </Notice>
  );
}

/** Says what holds the match up. SQLite's words for full storage would not tell a player what to do. */
function explained(trouble: string): string {
  // A private window that is full reports only that a write has failed.
  const isFull = /disk is full|disk I\/O error/.test(trouble);
  if (!isFull) return `${sentence(trouble)} Trying again.`;
  return "This browser's storage is full. Free some space on the device, and the match goes on.";
}

export function Alerts({ state }: { state: ActivityState }): JSX.Element {
  const snapshot = state.snapshot.value;
  const refusal = state.refusal.value;
  return (
    <>
      {refusal && <Notice tone="error">{sentence(refusal)}</Notice>}
      {snapshot?.trouble?.is_lasting && (
        <Notice tone="warning">{explained(snapshot.trouble.reason)}</Notice>
      )}
      {snapshot && <Connection snapshot={snapshot} />}
      {typeof snapshot?.missing_round === "number" && (
        <Notice tone="warning">
          No relay has round {snapshot.missing_round + 1} of this match.
        </Notice>
      )}
      <ActivityNotice state={state} />
    </>
  );
}
