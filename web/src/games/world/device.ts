// Tells beforehand whether this device has the memory for a race.

import type { WorldMode } from "../../engine/types.ts";

/** Says why this device may be too small for a race, or gives null if it should do. */
export function deviceWarning(mode: WorldMode, players: number): string | null {
  return mode === "tracks" && players > 2 ? "This mode needs a lot of memory." : null;
}
