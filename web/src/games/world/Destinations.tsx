// The rooms to which the explorer can travel, as a list. It is the map's twin for keys and readers.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Coordinates, Destination, WorldView } from "../../engine/types.ts";
import { counted } from "../../ui/words.ts";
import { findAt, idOf, isSame } from "./grid.ts";
import { ExitMark, KeyMark, Swatch, UnseenShrineMark } from "./marks.tsx";
import { usePlan } from "./usePlan.ts";
import { bearing, placeName } from "./words.ts";
import "./Destinations.css";

/** How many of the nearest unseen shrines are named. */
const SHRINES_NAMED = 3;

interface Props {
  view: WorldView;
  onPick(goal: Coordinates): void;
}

export function Destinations({ view, onPick }: Props): JSX.Element {
  const shrines = usePlan()?.shrines ?? [];
  const [showsAll, setShowsAll] = useState(false);
  if (!view.here) return <p>You are between two rooms.</p>;

  const isNotable = ({ position, is_worth_a_visit }: Destination): boolean =>
    is_worth_a_visit || view.exits.some((exit) => isSame(exit, position));
  const notable = view.destinations.filter(isNotable);
  const others = view.destinations.filter((destination) => !isNotable(destination));
  const list = (destinations: Destination[]): JSX.Element => (
    <ul class="world-destinations plain-list">
      {destinations.map(({ position, moves }) => (
        <li key={idOf(position)}>
          <button type="button" class="button" onClick={() => onPick(position)}>
            <Swatch>{markOf(view, shrines, position)}</Swatch>
            <span>
              {placeName(view, shrines, position)}{" "}
              <span class="muted small">
                {counted(moves, "move")}: {bearing(view.position, position)}
              </span>
            </span>
          </button>
        </li>
      ))}
    </ul>
  );

  return (
    <>
      <p class="muted small">Nearest shrines to see: {nearestShrines(view, shrines)}.</p>
      {notable.length > 0 ? list(notable) : <p>No door is left to try.</p>}
      {others.length > 0 && (
        <details onToggle={(event) => setShowsAll(event.currentTarget.open)}>
          <summary>{counted(others.length, "other room")}</summary>
          {showsAll && list(others)}
        </details>
      )}
    </>
  );
}

function markOf(view: WorldView, shrines: Coordinates[], at: Coordinates): JSX.Element {
  const room = findAt(view.rooms, at);
  if (room?.is_certain) {
    if (room.content === "exit") return <ExitMark />;
    if (room.content === "key" && room.biome) return <KeyMark biome={room.biome} />;
  } else if (shrines.some((shrine) => isSame(shrine, at))) {
    return <UnseenShrineMark biome={findAt(view.shrine_hints, at)?.biome} />;
  }
  const fill = room?.is_certain ? `url(#world-${room.biome ?? "hall"})` : "var(--fog)";
  return <rect x="-17" y="-17" width="34" height="34" rx="7" fill={fill} />;
}

/** Says where the nearest unseen shrines lie, which somebody who sees the map takes from it. */
function nearestShrines(view: WorldView, shrines: Coordinates[]): string {
  const { position } = view;
  const distance = (at: Coordinates): number =>
    Math.abs(at.x - position.x) + Math.abs(at.y - position.y);
  return shrines
    .filter((at) => !findAt(view.rooms, at)?.is_certain)
    .sort((one, other) => distance(one) - distance(other))
    .slice(0, SHRINES_NAMED)
    .map((at) => bearing(position, at))
    .join("; ");
}
