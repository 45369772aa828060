// One player's side of the battle: the sea with its ships and shots, and how the fleet stands.

import type { ComponentChildren, JSX } from "preact";
import type { AnsweredShot, KnownShip } from "../../engine/types.ts";
import { FleetStatus } from "./FleetStatus.tsx";
import { Sea } from "./Sea.tsx";
import { ShipShape } from "./ShipShape.tsx";
import { type Look, ShotGrid } from "./ShotGrid.tsx";
import { type DrawnShip, shipName, shipStyle, spotOf, spotStyle } from "./squares.ts";
import "./Waters.css";

export interface LyingShip extends DrawnShip {
  is_sunk: boolean;
}

interface Props {
  /** The grid's name for a screen reader, and its heading unless there is a `title`. */
  label: string;
  title?: ComponentChildren;
  /** Whose side this is, which decides where it is drawn. */
  side: "own" | "enemy" | "watched";
  rows: Look[][];
  shots: AnsweredShot[];
  ships: LyingShip[];
  lengths: number[];
  /** Whether fog covers the squares that no shot has cleared. */
  isFoggy: boolean;
  onPress?(square: string): void;
}

export function lying(ship: KnownShip): LyingShip {
  return { ...ship, length: ship.squares.length };
}

/** What a shot did, in a word or two. */
function outcome({ answer, sunk_length }: AnsweredShot): string {
  if (sunk_length) return `${shipName(sunk_length)} sunk`;
  return answer === "hit" ? "Hit" : "Miss";
}

/** The rings and sparks of a shot as it lands. */
function Impact({ shot }: { shot: AnsweredShot }): JSX.Element {
  return (
    <div class={`impact on-square is-${shot.answer}`} style={spotStyle(spotOf(shot.square))}>
      <i />
      <i />
      <svg viewBox="0 0 40 40" aria-hidden="true">
        <circle cx="20" cy="20" r="17" pathLength={9} />
      </svg>
    </div>
  );
}

export function Waters(props: Props): JSX.Element {
  const { label, title, side, rows, shots, ships, lengths, isFoggy, onPress } = props;
  const last = shots.at(-1);
  return (
    <div class={`waters is-${side}${isFoggy ? " is-foggy" : ""}`}>
      <div class="waters-heading">
        <h2>{title ?? label}</h2>
        {last && (
          <p key={shots.length} class={`last-shot is-${last.answer}`}>
            <b>{last.square}</b> {outcome(last)}
          </p>
        )}
      </div>
      <Sea>
        <div class="mist" />
        <ShotGrid label={label} rows={rows} lastShot={last?.square} onPress={onPress} />
        {ships.map((ship) => (
          <div
            key={ship.bow}
            class={ship.is_sunk ? "ship is-sunk" : "ship"}
            style={shipStyle(ship)}
          >
            <ShipShape length={ship.length} />
          </div>
        ))}
        {last && <Impact key={shots.length} shot={last} />}
      </Sea>
      <FleetStatus label={`Ships in ${label}`} lengths={lengths} shots={shots} />
    </div>
  );
}
