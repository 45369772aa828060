// A fleet's five ships in a row, with those that are sunk struck out.

import type { JSX } from "preact";
import type { AnsweredShot } from "../../engine/types.ts";
import { ShipShape } from "./ShipShape.tsx";
import { shipName } from "./squares.ts";
import "./FleetStatus.css";

interface Props {
  label: string;
  lengths: number[];
  /** The shots that have fallen on the fleet. */
  shots: AnsweredShot[];
}

export function FleetStatus({ label, lengths, shots }: Props): JSX.Element {
  return (
    <ul class="fleet-status plain-list" aria-label={label}>
      {lengths.map((length, number) => {
        const twinsBefore = number - lengths.indexOf(length);
        const isSunk = twinsBefore < shots.filter((shot) => shot.sunk_length === length).length;
        return (
          <li key={number} style={{ "--length": length }}>
            <div class={isSunk ? "is-sunk" : undefined}>
              <ShipShape length={length} />
            </div>
            <span>
              {shipName(length)}
              <span class="visually-hidden">{`, length ${length}, ${isSunk ? "sunk" : "afloat"}`}</span>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
