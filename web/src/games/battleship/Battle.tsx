// A seat's two grids, once its fleet is placed.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { BattleshipChoice, BattleshipView } from "../../engine/types.ts";
import { announce } from "../../ui/announce.ts";
import type { Outbox } from "../outbox.ts";
import type { Look } from "./ShotGrid.tsx";
import { spotOf, squareAt, withLengths } from "./squares.ts";
import { lying, Waters } from "./Waters.tsx";

interface Props {
  view: BattleshipView;
  isLive: boolean;
  outbox: Outbox<BattleshipChoice>;
}

/** The square at which a choice fires, if it is a shot. */
export function squareOf(choice: BattleshipChoice | null | undefined): string | undefined {
  return choice && "fire" in choice ? choice.fire : undefined;
}

export function Battle({ view, isLive, outbox }: Props): JSX.Element {
  const { own, enemy, lengths } = view;
  const root = useRef<HTMLDivElement>(null);
  // Making both grids at once would hold up a slow phone, so the player's own comes a frame later.
  const [hasOwnGrid, setHasOwnGrid] = useState(false);
  useEffect(() => setHasOwnGrid(true), []);
  const next = squareOf(outbox.waiting[0]);
  const rows = enemy.rows.map((marks, row) =>
    marks.map((mark, column): Look => {
      const square = squareAt({ column, row });
      if (mark !== "water") return mark;
      if (square === squareOf(outbox.sent)) return "pending";
      return square === next ? "next" : mark;
    }),
  );
  // Until the engine has proved the fleet, it is drawn as it was handed in.
  const handedIn = outbox.sent && "place" in outbox.sent ? outbox.sent.place : [];
  const ships =
    view.ships.length > 0
      ? view.ships.map(lying)
      : withLengths(handedIn, lengths).map((ship) => ({ ...ship, is_sunk: false }));

  useEffect(() => {
    // The button that had the focus has gone with the placing.
    if (handedIn.length === 0) return;
    const cursor = root.current?.querySelector<HTMLElement>(".is-enemy [tabindex='0']");
    cursor?.focus({ preventScroll: true });
  }, []);

  function press(square: string): void {
    const { column, row } = spotOf(square);
    const look = rows[row]?.[column];
    if (look === "water") outbox.queue(() => [{ fire: square }]);
    else if (look === "next") outbox.queue(() => []);
    else announce(`You have already fired at ${square}.`);
  }

  return (
    <div class="battle is-seated" ref={root}>
      <Waters
        label="Enemy waters"
        side="enemy"
        rows={rows}
        shots={enemy.shots}
        ships={view.enemy_ships.map(lying)}
        lengths={lengths}
        isFoggy={view.enemy_ships.length < lengths.length}
        onPress={isLive ? press : undefined}
      />
      {hasOwnGrid && (
        <Waters
          label="Your waters"
          side="own"
          rows={own.rows}
          shots={own.shots}
          ships={ships}
          lengths={lengths}
          isFoggy={false}
        />
      )}
    </div>
  );
}
