// The first screen of a match: the player arranges a fleet that starts out placed at random.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { ShipChange, ShipPlacement } from "../../engine/types.ts";
import { announce } from "../../ui/announce.ts";
import { Icon } from "../../ui/Icon.tsx";
import { useDraft } from "./draft.ts";
import { describeShip, MovableShip } from "./MovableShip.tsx";
import { Sea } from "./Sea.tsx";
import { withLengths } from "./squares.ts";
import "./Placement.css";

interface Props {
  lengths: number[];
  /** A random fleet to start from, if the match has listed one. */
  offered: ShipPlacement[] | undefined;
  onReady(ships: ShipPlacement[]): void;
}

export function Placement({ lengths, offered, onReady }: Props): JSX.Element {
  const draft = useDraft(lengths, offered);
  const [problem, setProblem] = useState("");
  const helpId = useId();

  async function change(number: number, how: ShipChange): Promise<void> {
    setProblem("");
    try {
      const ship = withLengths(await draft.change(number, how), lengths)[number];
      if (ship) announce(describeShip(ship));
    } catch (error) {
      setProblem(`The ship stays where it was: ${(error as Error).message}.`);
    }
  }

  function shuffle(): void {
    setProblem("");
    draft.shuffle().then(
      () => announce("The ships are shuffled."),
      (error: Error) => setProblem(`The ships cannot be shuffled: ${error.message}.`),
    );
  }

  async function finish(): Promise<void> {
    const ships = await draft.settled();
    if (ships.length > 0) onReady(ships);
  }

  return (
    <div class="placement">
      <fieldset aria-label="Your fleet">
        <Sea>
          {withLengths(draft.ships, lengths).map((ship, number) => (
            <MovableShip
              key={number}
              ship={ship}
              helpId={helpId}
              fits={(bow) => draft.fits(number, bow)}
              onChange={(how) => change(number, how)}
            />
          ))}
        </Sea>
      </fieldset>
      <div class="placement-controls">
        <h2>Hide your fleet</h2>
        <p class="muted">Drag a ship to move it, and tap it to turn it.</p>
        <p id={helpId} class="muted small keys-help">
          Or Tab to a ship: the arrow keys move it, and Enter turns it.
        </p>
        <div class="placement-buttons">
          <button type="button" class="button" onClick={shuffle}>
            <Icon name="shuffle" /> Shuffle
          </button>
          <button type="button" class="button primary" onClick={finish}>
            <Icon name="check" /> Ready
          </button>
        </div>
        <p class="placement-problem small" role="alert">
          {problem}
        </p>
      </div>
    </div>
  );
}
