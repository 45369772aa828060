// Gathers what the map shows of the other explorers.

import type {
  Coordinates,
  ExplorerPath,
  KnownRoom,
  PublicExplorer,
  Snapshot,
} from "../../engine/types.ts";
import { idOf } from "./grid.ts";

/** An explorer other than the one whose map it is. */
export interface Rival extends PublicExplorer {
  /** The number on its mark, from 1. */
  number: number;
  name: string;
  /** Its whole path, if it has shown that and the visitor has not hidden it. */
  path: ExplorerPath | undefined;
}

/** Numbers and names these explorers. One with a path stands at that path's end. */
export function rivalsOf(
  explorers: readonly PublicExplorer[],
  paths: readonly ExplorerPath[],
  snapshot: Snapshot | null,
): Rival[] {
  return explorers.map((explorer, index) => {
    const path = paths.find(({ seat }) => seat === explorer.seat);
    const name = snapshot?.seats[explorer.seat]?.name ?? `Rival ${index + 1}`;
    const position = path?.steps.at(-1) ?? explorer.position;
    return { ...explorer, number: index + 1, name, path, position };
  });
}

/** Adds the rooms on the rivals' paths, where these rooms have nothing certain. */
export function withRivalsRooms(rooms: readonly KnownRoom[], rivals: Rival[]): KnownRoom[] {
  const all = new Map(rooms.map((room) => [idOf(room.position), room]));
  for (const room of rivals.flatMap((rival) => rival.path?.rooms ?? [])) {
    const id = idOf(room.position);
    if (!all.get(id)?.is_certain) all.set(id, { ...room, is_certain: true });
  }
  return [...all.values()];
}

/** All places that a view of the whole map must hold. */
export function extentOf(rooms: readonly KnownRoom[], rivals: Rival[]): Coordinates[] {
  const walked = rivals.flatMap(({ position, trail }) => (position ? [position, ...trail] : trail));
  return [...rooms.map((room) => room.position), ...walked];
}
