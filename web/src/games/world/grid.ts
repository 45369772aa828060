// Where rooms lie in the drawing of the map.

import type { Coordinates, Way } from "../../engine/types.ts";

/** The width and the height of a room, in the drawing's units. */
export const ROOM = 64;

export const WAYS: readonly Way[] = ["up", "right", "down", "left"];

export const OFFSETS: Record<Way, Coordinates> = {
  up: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};

/** A text that names a room, for maps and for keys of lists. */
export function idOf({ x, y }: Coordinates): string {
  return `${x},${y}`;
}

export function isSame(one: Coordinates, other: Coordinates): boolean {
  return one.x === other.x && one.y === other.y;
}

/** The place that lies so many rooms away in one direction. */
export function beside(at: Coordinates, way: Way, rooms = 1): Coordinates {
  return { x: at.x + OFFSETS[way].x * rooms, y: at.y + OFFSETS[way].y * rooms };
}

/** The direction from a room to its neighbour. There is none to any other room. */
export function wayBetween(from: Coordinates, to: Coordinates): Way | undefined {
  return WAYS.find((way) => isSame(beside(from, way), to));
}

/** The item that stands in a room. */
export function findAt<Item extends { position: Coordinates }>(
  items: readonly Item[],
  at: Coordinates,
): Item | undefined {
  return items.find((item) => isSame(item.position, at));
}

/** The middle of a room, in the drawing's units. */
export function middle({ x, y }: Coordinates): Coordinates {
  return { x: (x + 0.5) * ROOM, y: (y + 0.5) * ROOM };
}

/** An SVG transform that moves the origin to the middle of a room. */
export function placed(at: Coordinates): string {
  return `translate(${idOf(middle(at))})`;
}

/** One SVG path with the same shape in each room. The shape is relative to the room's middle. */
export function stamped(places: readonly Coordinates[], shape: string): string {
  return places.map((at) => `M${idOf(middle(at))}${shape}`).join("");
}

/** An SVG path through these rooms. It is broken where a return to the hall jumps. */
export function threaded(steps: readonly Coordinates[]): string {
  const leg = (at: Coordinates, index: number): string => {
    const before = steps[index - 1];
    if (before && isSame(before, at)) return "";
    return `${before && wayBetween(before, at) ? "L" : "M"}${idOf(middle(at))}`;
  };
  return steps.map(leg).join("");
}
