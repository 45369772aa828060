// The worker that proves solutions to the puzzle contract. It keeps its keys from one puzzle to the next.

import { signal } from "@preact/signals";
import { Desk, type Progress } from "../../../engine/desk.ts";
import type { LaserAttempt, LaserClaim } from "../../../engine/types.ts";

const prover = new Desk();

/** How far the worker has come with what it is doing. */
export const claimProgress = signal<Progress | undefined>(undefined);

function show(progress: Progress): void {
  claimProgress.value = progress;
}

/** Makes the keys while the visitor plays. If that fails, the claim tries again and says why. */
export function prepareToClaim(): void {
  prover.ask("laser_prepare_claim", null, show).catch(() => undefined);
}

/** Proves a solution, and has the contract check it. */
export function claim(attempt: LaserAttempt): Promise<LaserClaim> {
  return prover.ask("laser_claim", attempt, show);
}

/** Ends the worker, and with it any proof that is under way. */
export function stopClaiming(): void {
  prover.close();
  claimProgress.value = undefined;
}
