// What has just been proved, in plain words. Its sizes and times are one click further.

import type { JSX } from "preact";
import type { SentBy, Snapshot } from "../engine/types.ts";
import type { Proved } from "../games/contract.ts";
import { Icon } from "../ui/Icon.tsx";
import { capitalised, counted, grouped } from "../ui/words.ts";
import "./ProofCard.css";

/** Describes what some moves cost together. */
function costOf(moves: SentBy[]): string {
  const sum = (field: "proofs" | "proof_bytes" | "proving_ms" | "gas"): number =>
    Math.round(moves.reduce((total, move) => total + move[field], 0));
  const parts = [
    counted(sum("proofs"), "proof"),
    counted(sum("proof_bytes"), "byte"),
    `${grouped(sum("proving_ms"))} ms`,
  ];
  if (sum("gas") > 0) parts.push(`${grouped(sum("gas"))} gas`);
  return parts.map((part) => part.replace(" ", "\u00a0")).join(", ");
}

function Costs({ snapshot }: { snapshot: Snapshot }): JSX.Element {
  const proven = snapshot.sent.filter((sent) => sent.proofs > 0);
  const rows = snapshot.seats.flatMap(({ name }, seat) => {
    const last = proven.findLast((sent) => sent.seat === seat);
    const term = seat === snapshot.seat ? "Your last" : `Last by ${name}`;
    return last ? [[term, costOf([last])]] : [];
  });
  if (proven.length > 0) rows.push(["Since opening", costOf(proven)]);
  rows.push(["Proof system", snapshot.proof_system]);
  rows.push(["Chain", capitalised(snapshot.chain)]);
  return (
    <dl class="costs small">
      {rows.map(([term, value]) => (
        <div key={term}>
          <dt class="muted">{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  proved: Proved;
  snapshot: Snapshot;
}

export function ProofCard({ proved, snapshot }: Props): JSX.Element {
  return (
    <section class="proof panel card stack" aria-labelledby="proof-title">
      <h2 id="proof-title">Just proved</h2>
      <p class="proof-claim">
        <Icon name="shield" />
        {proved.claim}
      </p>
      <p>
        <Icon name="eye" />
        {proved.learned}
      </p>
      <p>
        <Icon name="hidden" />
        {proved.hidden}
      </p>
      <details>
        <summary>Sizes and times</summary>
        <Costs snapshot={snapshot} />
      </details>
    </section>
  );
}
