// Proves a solution to the puzzle contract, and says what that showed.

import type { JSX } from "preact";
import type { LaserAttempt, LaserClaim } from "../../../engine/types.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { counted, grouped } from "../../../ui/words.ts";
import { useWork } from "../use-work.ts";
import { claim, claimProgress } from "./claiming.ts";
import "./proofs.css";

export function Claim({ attempt }: { attempt: LaserAttempt }): JSX.Element {
  const work = useWork(attempt.pieces, () => claim(attempt));
  return (
    <div class="laser-claim small">
      {work.state === "working" && <Proving />}
      <div aria-live="polite">
        {work.state === "failed" && (
          <p>The puzzle is solved, but no proof was made. {work.reason}</p>
        )}
        {work.state === "done" && (
          <p class="laser-proved">
            <Icon name="shield" />
            You proved that you have a solution, and the puzzle's contract checked it without
            learning where any of your pieces stands.
          </p>
        )}
      </div>
      {work.state === "done" && <Costs {...work.value} />}
    </div>
  );
}

function Proving(): JSX.Element {
  const progress = claimProgress.value;
  return (
    <ProgressBar label="Proving your solution" done={progress?.done} total={progress?.total} />
  );
}

function Costs({ bounty, proof_bytes, proving_ms, gas }: LaserClaim): JSX.Element {
  return (
    <details>
      <summary>Size and time</summary>
      <dl class="laser-facts">
        <dt>Proof</dt>
        <dd>Groth16, {counted(proof_bytes, "byte")}</dd>
        <dt>Made in</dt>
        <dd>{grouped(proving_ms)} ms</dd>
        <dt>Claim</dt>
        <dd>{grouped(gas)} gas, on a chain inside this page</dd>
        <dt>Keys</dt>
        <dd>Development keys, fit only for practice</dd>
        <dt>Bounty</dt>
        <dd>{bounty} of play money</dd>
      </dl>
    </details>
  );
}
