// The fleet that the player is arranging. The engine makes every change, and a reload keeps the result.

import { useEffect, useRef, useState } from "preact/hooks";
import { desk } from "../../engine/desk.ts";
import type { ShipChange, ShipPlacement } from "../../engine/types.ts";
import { stored } from "../../ui/stored.ts";

/** What was found is not trusted: the engine checks it before it is drawn. */
const kept = stored("fleet-draft", 1, (found) =>
  Array.isArray(found) ? (found as ShipPlacement[]) : null,
);

export interface Draft {
  /** The ships, in the order of their lengths. There are none until the engine has answered. */
  ships: ShipPlacement[];
  /** Changes one ship, and gives the new fleet. It fails with the reason if the ship does not fit. */
  change(ship: number, change: ShipChange): Promise<ShipPlacement[]>;
  /** Whether the ship would fit with its bow on this square. */
  fits(ship: number, bow: string): Promise<boolean>;
  shuffle(): Promise<ShipPlacement[]>;
  /** The fleet after all changes that are still under way. */
  settled(): Promise<ShipPlacement[]>;
}

/** Drops the stored fleet, so that the next match does not start with one that has been played. */
export function forgetDraft(): void {
  if (kept.value) kept.set(null);
}

/** Starts from the stored fleet if it is a legal one, and otherwise from the `offered` or a random one. */
export function useDraft(lengths: number[], offered: ShipPlacement[] | undefined): Draft {
  const [ships, setShips] = useState(() => (kept.value ? [] : (offered ?? [])));
  const latest = useRef(Promise.resolve(ships));

  /** Makes a change after those before it, so that quick presses add up. */
  function update(
    step: (old: ShipPlacement[]) => Promise<ShipPlacement[]>,
  ): Promise<ShipPlacement[]> {
    const before = latest.current;
    const after = before.then(step).then((changed) => {
      setShips(changed);
      kept.set(changed);
      return changed;
    });
    latest.current = after.catch(() => before);
    return after;
  }

  const random = (): Promise<ShipPlacement[]> => desk.ask("random_fleet", lengths);

  useEffect(() => {
    const checked = (shown: ShipPlacement[]): Promise<ShipPlacement[]> =>
      desk.ask("check_fleet", { lengths, ships: kept.value ?? shown }).catch(random);
    // If the engine cannot be reached, the next change says so.
    update(checked).catch(() => undefined);
  }, []);

  return {
    ships,
    change: (ship, change) =>
      update((old) => desk.ask("change_fleet", { fleet: { lengths, ships: old }, ship, change })),
    fits: (ship, bow) =>
      desk.ask("change_fleet", { fleet: { lengths, ships }, ship, change: { move_to: bow } }).then(
        () => true,
        () => false,
      ),
    shuffle: () => update(random),
    settled: () => latest.current,
  };
}
