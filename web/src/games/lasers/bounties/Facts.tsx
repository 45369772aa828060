// What is said of a bounty wherever it is shown: its amount, its state and its author's proof.

import type { JSX } from "preact";
import type { BountyRow, Solvable } from "../../../engine/types.ts";
import { localTime } from "../../../stakes/words.ts";
import { Icon, type IconName } from "../../../ui/Icon.tsx";

const SECONDS_IN_HALF_A_YEAR = 183 * 24 * 3600;

const PROOFS: Record<Solvable | "unchecked", [IconName, string]> = {
  unchecked: ["clock", "Its author's proof is being checked."],
  proven: ["shield", "It can be solved: its author's proof holds."],
  unproven: ["warning", "It may have no solution: its author gave no proof that holds."],
  unknown: ["warning", "The node does not give its author's proof."],
};

/** When a bounty ends. A time without its year would mislead if that is far off. */
function endOf({ expiry }: BountyRow): string {
  const isFar = expiry - Date.now() / 1000 > SECONDS_IN_HALF_A_YEAR;
  if (!isFar) return localTime(expiry);
  return new Date(expiry * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
}

function stateOf(row: BountyRow): string {
  if (row.state === "open") return `open until ${endOf(row)}`;
  return row.state === "reclaimed" ? "expired and taken back" : row.state;
}

export function Prize({ row }: { row: BountyRow }): JSX.Element {
  return (
    <p class={`bounty-prize is-${row.state}`}>
      <strong>{row.amount}</strong> <span>{stateOf(row)}</span>
    </p>
  );
}

/** Says whether an open bounty can be won here, as far as that is known. */
export function Prospects({ row }: { row: BountyRow }): JSX.Element | null {
  if (row.state !== "open") return null;
  const [icon, words] = PROOFS[row.solvable ?? "unchecked"];
  return (
    <>
      <p class={`bounty-mark is-${row.solvable ?? "unchecked"}`}>
        <Icon name={icon} />
        {words}
      </p>
      {row.needs_fog && (
        <p class="bounty-mark">
          <Icon name="info" />
          <span>
            It rests on a ceremony's keys, so claiming it needs <code>fog</code>.
          </span>
        </p>
      )}
    </>
  );
}
