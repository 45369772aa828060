// Draws what lies in the fog and over the floors: shrines to see, ways on, footprints and paths.

import type { JSX } from "preact";
import type { Coordinates, KnownRoom, ShrineHint, WorldPlan } from "../../engine/types.ts";
import { beside, idOf, placed, ROOM, stamped, threaded, WAYS } from "./grid.ts";
import { FOOTPRINTS, SHRINE, SPARKLE, UnseenShrineMark } from "./marks.tsx";
import type { Rival } from "./rivals.ts";
import "./signs.css";

/** An arrowhead that points through a door, relative to a place just behind that door. */
const ARROWS = {
  up: "m-6 3 6-6 6 6",
  right: "m-3-6 6 6-6 6",
  down: "m-6-3 6 6 6-6",
  left: "m3-6-6 6 6 6",
};

/** The corner of a room in which each rival leaves its mark, in rooms from the middle. */
export function cornerOf(at: Coordinates, number: number, reach: number): Coordinates {
  const across = number % 2 === 1 ? -reach : reach;
  const down = number <= 2 ? -reach : reach;
  return { x: at.x + across, y: at.y + down };
}

interface FogProps {
  plan: WorldPlan | null;
  rooms: readonly KnownRoom[];
  hints: readonly ShrineHint[];
}

/** The world's edge, and the shrines in which nobody has been seen to stand. */
export function InTheFog({ plan, rooms, hints }: FogProps): JSX.Element {
  const drawn = new Set(rooms.map((room) => idOf(room.position)));
  const isUnseen = (at: Coordinates): boolean => !drawn.has(idOf(at));
  const shrines = plan?.shrines.filter(isUnseen) ?? [];
  const side = (plan?.side ?? 0) * ROOM;
  return (
    <>
      <rect class="world-edge" width={side} height={side} />
      <path class="world-shrines" d={stamped(shrines, SHRINE)} />
      <path class="world-sparkle" d={stamped(shrines, SPARKLE)} />
      {hints
        .filter((hint) => isUnseen(hint.position))
        .map(({ position, biome }) => (
          <g key={idOf(position)} transform={placed(position)}>
            <UnseenShrineMark biome={biome} />
          </g>
        ))}
    </>
  );
}

/** An arrow behind each door that can be passed and leads to an unknown room. */
export function WaysOn({ rooms }: { rooms: readonly KnownRoom[] }): JSX.Element {
  const certain = rooms.filter((room) => room.is_certain);
  const known = new Set(certain.map((room) => idOf(room.position)));
  const arrows = WAYS.map((way) => {
    const leadsOn = (room: KnownRoom): boolean =>
      room.doors.includes(way) && !known.has(idOf(beside(room.position, way)));
    const places = certain.filter(leadsOn).map((room) => beside(room.position, way, 0.66));
    return stamped(places, ARROWS[way]);
  });
  return <path class="world-way-on" d={arrows.join("")} />;
}

/** The footprints of strangers, in the rooms that are certain and next door to them. */
export function Footprints({ rooms }: { rooms: readonly KnownRoom[] }): JSX.Element {
  const trodden = rooms
    .filter((room) => room.is_certain)
    .flatMap(({ position, footprints, footprints_next_door }) => [
      ...(footprints > 0 ? [position] : []),
      ...footprints_next_door.map((way) => beside(position, way)),
    ]);
  const once = new Map(trodden.map((at) => [idOf(at), cornerOf(at, 3, 0.24)]));
  return <path class="world-footprints" d={stamped([...once.values()], FOOTPRINTS)} />;
}

/** Paler fog over each room in which a rival has been seen. */
export function Trodden({ rivals }: { rivals: Rival[] }): JSX.Element {
  const rooms = rivals.flatMap((rival) => rival.trail);
  return <path class="world-trodden" d={stamped(rooms, "m-26-26h52v52h-52z")} />;
}

/** Where a rival has been: its whole path once that is shown, and until then its public trail. */
export function Trail({ rival }: { rival: Rival }): JSX.Element {
  const { number, path, trail } = rival;
  const inCorner = (reach: number) => (at: Coordinates) => cornerOf(at, number, reach);
  return (
    <g data-number={number}>
      {path ? (
        <path class="world-path" d={threaded(path.steps.map(inCorner(0.125)))} />
      ) : (
        <path class="world-trail" d={stamped(trail.map(inCorner(0.25)), "h.1")} />
      )}
    </g>
  );
}

/** A dotted way through rooms, with a frame around the last. */
export function Route({ steps }: { steps: readonly Coordinates[] }): JSX.Element | null {
  const goal = steps.at(-1);
  if (!goal || steps.length < 2) return null;
  return (
    <g class="world-route">
      <path d={threaded(steps)} />
      <rect transform={placed(goal)} x="-25" y="-25" width="50" height="50" rx="10" />
    </g>
  );
}
