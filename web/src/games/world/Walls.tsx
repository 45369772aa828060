// Draws what stands on the floors of the rooms that are known: walls, locks, keys and exits.

import type { JSX } from "preact";
import type { BiomeName, Coordinates, KnownRoom, Way } from "../../engine/types.ts";
import { beside, idOf, middle, placed, ROOM, WAYS } from "./grid.ts";
import { ExitMark, KeyMark, LockMark } from "./marks.tsx";
import "./rooms.css";

const HALF = ROOM / 2;
/** How far a wall reaches into a side that has a door. */
const JAMB = 13;

/** One side of a room, which it shares with its neighbour. */
interface Side {
  room: KnownRoom;
  way: Way;
  /** The middle of the side, in rooms. */
  at: Coordinates;
  isWall: boolean;
  lock: BiomeName | undefined;
}

interface Props {
  rooms: readonly KnownRoom[];
  /** The keys of the explorer who reads the map. */
  keys: readonly BiomeName[];
}

export function Walls({ rooms, keys }: Props): JSX.Element {
  const sides = sidesOf(rooms);
  return (
    <>
      {[false, true].map((isCertain) => (
        <Rooms
          key={isCertain}
          rooms={rooms.filter((room) => room.is_certain === isCertain)}
          sides={sides.filter((side) => side.room.is_certain === isCertain)}
          keys={keys}
          isCertain={isCertain}
        />
      ))}
    </>
  );
}

function Rooms(props: Props & { sides: Side[]; isCertain: boolean }): JSX.Element {
  const { rooms, sides, keys, isCertain } = props;
  const walls = sides.map(wallOf).join("");
  return (
    <g class={isCertain ? undefined : "world-faded"}>
      {isCertain && <path class="world-wall-shadow" d={walls} transform="translate(1.5 3)" />}
      <path class="world-wall" d={walls} />
      {sides.map(
        ({ at, way, lock }) =>
          lock && (
            <g key={idOf(at)} class={`world-${lock}`} transform={placed(at)}>
              {!keys.includes(lock) && <path class="world-bar" d={barOf(way)} />}
              <LockMark biome={lock} isOpen={keys.includes(lock)} />
            </g>
          ),
      )}
      {rooms.map(
        ({ position, content, biome }) =>
          content !== "nothing" && (
            <g key={idOf(position)} transform={placed(position)}>
              {content === "key" && biome ? <KeyMark biome={biome} /> : <ExitMark />}
            </g>
          ),
      )}
    </g>
  );
}

/** Lists each side once. Where two rooms disagree, the certain one is right. */
function sidesOf(rooms: readonly KnownRoom[]): Side[] {
  const sides = new Map<string, Side>();
  for (const room of rooms) {
    for (const way of WAYS) {
      const at = beside(room.position, way, 0.5);
      if (sides.get(idOf(at))?.room.is_certain) continue;
      const lock = room.locks.find((lock) => lock.way === way)?.key;
      sides.set(idOf(at), { room, way, at, lock, isWall: !lock && !room.doors.includes(way) });
    }
  }
  return [...sides.values()];
}

function isLevel(way: Way): boolean {
  return way === "up" || way === "down";
}

/** The path of a side's stonework, which leaves a gap for a door. */
function wallOf({ at, way, isWall }: Side): string {
  const { x, y } = middle(at);
  const gap = ROOM - 2 * JAMB;
  if (isLevel(way)) return `M${x - HALF} ${y}${isWall ? `h${ROOM}` : `h${JAMB}m${gap} 0h${JAMB}`}`;
  return `M${x} ${y - HALF}${isWall ? `v${ROOM}` : `v${JAMB}m0 ${gap}v${JAMB}`}`;
}

/** The path of the bar that shuts a locked door. */
function barOf(way: Way): string {
  const reach = HALF - JAMB - 2;
  return isLevel(way) ? `M${-reach} 0H${reach}` : `M0 ${-reach}V${reach}`;
}
