// What a player must know while a match for a stake runs: the bot, disputes, the nodes and gas.

import type { JSX } from "preact";
import type { Snapshot } from "../engine/types.ts";
import { Clock } from "../match/Players.tsx";
import { Notice } from "../ui/Notice.tsx";
import { counted, sentence } from "../ui/words.ts";
import { AddGas } from "./Accounts.tsx";
import type { Job } from "./job.ts";
import { statusText } from "./status.ts";
import { accountOf, rowOf } from "./tables.ts";
import { ether, localTime } from "./words.ts";

interface Props {
  job: Job;
  snapshot: Snapshot;
}

function BeforeStart({ job, snapshot }: Props): JSX.Element | null {
  if (snapshot.has_started) return null;
  return (
    <Notice>
      <p>{statusText(snapshot.status)}.</p>
      <button type="button" class="button" onClick={() => job.command({ command: "cancel" })}>
        Take back my deposit
      </button>
    </Notice>
  );
}

function StandIn({ job, snapshot }: Props): JSX.Element | null {
  const { moves_at: movesAt, is_playing: isPlaying, choices } = snapshot.stand_in;
  if (movesAt === null && !isPlaying) return null;
  return (
    <Notice tone="warning">
      {movesAt === null ? (
        <p>
          <strong>A bot is playing for you,</strong> so that your time does not run out. It has made{" "}
          {counted(choices, "move")}.
        </p>
      ) : (
        <p>
          <strong>A bot will move for you</strong> in <Clock endsAt={movesAt} isOwn={false} />,
          unless you move first.
        </p>
      )}
      <button type="button" class="button" onClick={() => job.command({ command: "take_over" })}>
        {movesAt === null ? "Take over" : "I am here"}
      </button>
    </Notice>
  );
}

function Dispute({ snapshot }: Props): JSX.Element | null {
  const { channel, countdown, challenged, seat, status } = snapshot;
  if (challenged !== null) {
    return (
      <Notice tone="warning">
        {challenged === seat
          ? "Your last move has been called false. This tab shows the chain that it is valid."
          : "Your opponent's last move is false, and this tab has challenged it. They lose unless they show the chain that it is valid."}
      </Notice>
    );
  }
  if (channel?.state !== "dispute") return null;
  return (
    <Notice tone="warning">
      <strong>The match is in a dispute.</strong> {channel.reason && sentence(channel.reason)} This
      tab answers for you, and no move is lost.{" "}
      {status?.status === "resigning" ? "Your resignation counts" : "Play goes on"}{" "}
      {countdown ? `by ${localTime(countdown.ends_at / 1000)} at the latest.` : "when it closes."}
    </Notice>
  );
}

function Nodes({ snapshot }: Props): JSX.Element | null {
  if (!snapshot.nodes_disagree && snapshot.node_lag === null) return null;
  return (
    <Notice tone="warning">
      {snapshot.nodes_disagree
        ? "The chain's nodes contradict each other."
        : `The node's newest block is ${counted(snapshot.node_lag ?? 0, "second")} old.`}{" "}
      You can name another node in Settings.
    </Notice>
  );
}

function Gas({ job, snapshot }: Props): JSX.Element | null {
  const needed = snapshot.trouble?.gas_needed;
  if (!needed) return null;
  const { cost, limit } = needed;
  return (
    <Notice tone="warning">
      <p>
        <strong>Gas has become dear.</strong> The next transaction can cost {ether(cost)}, which is
        more than this match's budget allows for it. Your clock runs while it waits.
      </p>
      <button
        type="button"
        class="button"
        onClick={() => job.command({ command: "allow_gas", limit })}
      >
        Allow {ether(limit)} in all
      </button>
    </Notice>
  );
}

/** The play account holds only the budget, so a price far above that needs more ether before it can be allowed. */
function Unfunded({ job, snapshot }: Props): JSX.Element | null {
  const row = rowOf(job);
  const account = row && accountOf(row);
  // Whoever made a file has its key, so only an account from a signature asks for money.
  if (!snapshot.trouble?.is_unfunded || !account?.is_derived || account.lacks) return null;
  const atRisk = BigInt(snapshot.stake) * BigInt(snapshot.seats.length) + BigInt(snapshot.bond);
  return (
    <AddGas key={account.balance} account={account} amount={String(atRisk)}>
      Gas has become so dear that it cannot pay for the next transaction, and your clock runs. You
      can add {ether(String(atRisk))}, or wait for the price to fall.
    </AddGas>
  );
}

export function StakeAlerts({ job }: { job: Job }): JSX.Element | null {
  const snapshot = job.state.value.snapshot.value;
  if (!snapshot || snapshot.is_finished) return null;
  const row = rowOf(job);
  const account = row && accountOf(row);
  const props = { job, snapshot };
  return (
    <>
      <BeforeStart {...props} />
      <StandIn {...props} />
      <Dispute {...props} />
      <Nodes {...props} />
      <Gas {...props} />
      <Unfunded {...props} />
      {account?.lacks && <AddGas account={account} amount={account.lacks} />}
    </>
  );
}
