// Draws the floors of the rooms that are known, and thins the fog around them.
// All rooms of a kind share one path, so that a large map is still a small drawing.

import type { JSX } from "preact";
import type { BiomeName, KnownRoom } from "../../engine/types.ts";
import { ROOM, stamped } from "./grid.ts";
import { BIOMES, SHRINE } from "./marks.tsx";
import "./rooms.css";

const FLOOR = `m${-ROOM / 2}${-ROOM / 2}h${ROOM}v${ROOM}h${-ROOM}z`;
/** The widths of the bands in which the fog thins. */
const CLEARINGS = [84, 54, 26];

type Ground = BiomeName | "hall";
const GROUNDS: readonly Ground[] = [...BIOMES, "hall"];

/** What covers each floor, on a tile as large as a room. */
const TEXTURES: Record<Ground, string> = {
  moss: "m13 19-3-6m3 6v-8m0 8 3-6M48 16l-2-5m2 5 2-5M50 53l-3-6m3 6v-8m0 8 3-6M16 52l-2-5m2 5 2-5M32 35l-2-5m2 5 2-5",
  ember:
    "m9 18 4-7 4 7M45 17l3-5 3 5M46 53l4-7 4 7M12 52l3-5 3 5M29 35l3-5 3 5M25 12v.1M55 30v.1M36 52v.1M9 33v.1",
  tide: "M9 15q3-4 6 0t6 0M41 18q3-4 6 0t6 0M23 33q3-4 6 0t6 0 6 0M10 49q3-4 6 0t6 0M42 52q3-4 6 0t6 0",
  hall: "M0 32 32 0l32 32-32 32z",
};

export function Floors({ rooms }: { rooms: readonly KnownRoom[] }): JSX.Element {
  const certain = rooms.filter((room) => room.is_certain);
  const cleared = outline(certain, FLOOR);
  return (
    <>
      {GROUNDS.map((ground) => (
        <pattern
          key={ground}
          id={`world-${ground}`}
          class={`world-texture world-${ground}`}
          width={ROOM}
          height={ROOM}
          patternUnits="userSpaceOnUse"
        >
          <rect width={ROOM} height={ROOM} />
          <path d={TEXTURES[ground]} />
        </pattern>
      ))}

      {CLEARINGS.map((width) => (
        <path key={width} class="world-clearing" d={cleared} stroke-width={width} />
      ))}
      <g class="world-faded">{paved(rooms.filter((room) => !room.is_certain))}</g>
      {paved(certain)}
    </>
  );
}

function paved(rooms: readonly KnownRoom[]): JSX.Element {
  const shrines = rooms.filter((room) => room.is_shrine);
  const roomsOn = (ground: Ground): KnownRoom[] =>
    rooms.filter((room) => (room.biome ?? "hall") === ground);
  return (
    <>
      {GROUNDS.map((ground) => (
        <path key={ground} d={outline(roomsOn(ground), FLOOR)} fill={`url(#world-${ground})`} />
      ))}
      <path class="world-dais" d={outline(shrines, SHRINE)} />
    </>
  );
}

function outline(rooms: readonly KnownRoom[], shape: string): string {
  const places = rooms.map((room) => room.position);
  return stamped(places, shape);
}
