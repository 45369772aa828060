// The map in words, for captions and for screen readers.

import type { Coordinates, KnownRoom, Way, WorldView } from "../../engine/types.ts";
import { capitalised, counted, listed } from "../../ui/words.ts";
import { findAt, WAYS } from "./grid.ts";

/** Says how one room lies from another, such as "2 up, 1 left". */
export function bearing(from: Coordinates, to: Coordinates): string {
  const down = to.y - from.y;
  const right = to.x - from.x;
  const parts = [
    down !== 0 && `${Math.abs(down)} ${down > 0 ? "down" : "up"}`,
    right !== 0 && `${Math.abs(right)} ${right > 0 ? "right" : "left"}`,
  ];
  return parts.filter(Boolean).join(", ") || "here";
}

/** Says why a side of a room cannot be passed, or gives null if it can. */
export function obstacle(room: KnownRoom, way: Way): string | null {
  if (room.doors.includes(way)) return null;
  const lock = room.locks.find((lock) => lock.way === way);
  return lock ? `That door needs the ${lock.key} key.` : "A wall is in the way.";
}

/** Names any room by what the explorer knows of it. */
export function placeName(view: WorldView, shrines: Coordinates[], at: Coordinates): string {
  const room = findAt(view.rooms, at);
  if (room?.is_certain) return capitalised(room.name);
  if (room) return `Once ${room.name}`;
  const hint = findAt(view.shrine_hints, at);
  if (hint) return `An unseen ${hint.biome} shrine`;
  const isShrine = shrines.some(({ x, y }) => x === at.x && y === at.y);
  return isShrine ? "An unseen shrine" : "An unseen room";
}

/** Lists a room's doors, each with its lock. */
export function doorsOf(room: KnownRoom): string {
  const door = (way: Way): string[] => {
    const lock = room.locks.find((lock) => lock.way === way);
    const isOpen = room.doors.includes(way);
    if (!lock) return isOpen ? [way] : [];
    return [isOpen ? `${way} with your ${lock.key} key` : `${way} behind the ${lock.key} lock`];
  };
  return `Doors: ${WAYS.flatMap(door).join(", ") || "none"}.`;
}

/** Tells what the explorer senses of others in its room. */
export function signsOf(room: KnownRoom, company: number): string {
  const ways = room.footprints_next_door;
  const signs = [
    company === 1 && "Someone is here.",
    company > 1 && `${company} others are here.`,
    company === 0 && room.footprints > 0 && `${counted(room.footprints, "set")} of footprints.`,
    ways.length > 0 && `Footprints one room ${listed(ways)}.`,
  ];
  return signs.filter(Boolean).join(" ");
}
