// The money of a match: what is at stake while it runs, and what was paid at its end.

import type { JSX } from "preact";
import type { ChannelStatus, Snapshot } from "../engine/types.ts";
import { Icon } from "../ui/Icon.tsx";
import { capitalised } from "../ui/words.ts";
import { Return } from "./Accounts.tsx";
import type { Job } from "./job.ts";
import { ExplorerLink } from "./Links.tsx";
import { payoutOf } from "./status.ts";
import { accountOf, rowOf } from "./tables.ts";
import { ether, shortEther } from "./words.ts";

const PLACES: Record<ChannelStatus["state"], string> = {
  on_chain: "Each move is a transaction.",
  channel: "Moves are instant and cost no gas.",
  opening: "The chain is confirming the start.",
  stale: "Play is paused until the node has news.",
  settling: "The end is signed, and is being paid out.",
  dispute: "The chain is settling a dispute.",
  after_dispute: "After the dispute, each move is a transaction.",
};

function Transactions({
  snapshot,
  chainId,
}: {
  snapshot: Snapshot;
  chainId: number;
}): JSX.Element | null {
  const mined = snapshot.sent.filter(({ hash }) => BigInt(hash) !== 0n);
  const distinct = [...new Map(mined.map((sent) => [sent.hash, sent])).values()];
  if (distinct.length === 0) return null;
  return (
    <details>
      <summary>Transactions</summary>
      <ul class="plain-list">
        {distinct.map(({ action, hash }) => (
          <li key={hash}>
            {capitalised(action)} <ExplorerLink chainId={chainId} kind="tx" hex={hash} />
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Pot({ job }: { job: Job }): JSX.Element | null {
  const snapshot = job.state.value.snapshot.value;
  const row = rowOf(job);
  if (!snapshot) return null;
  const { stake, bond, seats, channel, chain } = snapshot;
  const isRunning = !snapshot.is_finished && job.task?.task !== "replay";
  return (
    <section class="panel card stack" aria-labelledby="pot-title">
      <h2 id="pot-title">Pot</h2>
      <p>
        <strong class="amount">{ether(String(BigInt(stake) * BigInt(seats.length)))}</strong>{" "}
        <span class="muted">on {chain}</span>
      </p>
      <p class="muted small">
        Each player has also put up a bond of {ether(bond)}.{" "}
        {isRunning && channel && PLACES[channel.state]}
      </p>
      {row && (
        <p class="muted small">
          Against <ExplorerLink chainId={row.chain_id} kind="address" hex={row.opponent} />. Your
          gas has cost {shortEther(row.gas_spent)}.
        </p>
      )}
      {row && <Transactions snapshot={snapshot} chainId={row.chain_id} />}
    </section>
  );
}

export function Payout({ job }: { job: Job }): JSX.Element | null {
  const snapshot = job.state.value.snapshot.value;
  const paid = payoutOf(snapshot?.status ?? null);
  const row = rowOf(job);
  const account = row && accountOf(row);
  if (paid === null) return null;
  return (
    <>
      <p>
        {paid === "0" ? (
          "Nothing was paid to you."
        ) : (
          <>
            {paid === snapshot?.bond ? "You got back your bond of" : "You were paid"}{" "}
            <strong class="amount">{ether(paid)}</strong>
          </>
        )}
      </p>
      {account && <Return account={account} />}
      {snapshot?.aftermath?.can_show && !job.ending.value && (
        <button
          type="button"
          class="button"
          onClick={() => job.command({ command: "show_secrets" })}
        >
          <Icon name="eye" />
          Show my secrets
        </button>
      )}
    </>
  );
}
