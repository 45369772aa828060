// Tells beforehand whether this device has the memory for a race.

import type { WorldMode } from "../../engine/types.ts";
import { MODES } from "./modes.ts";

/**
 * The megabytes that a tab takes at its peak with two explorers, as measured in Chromium, and what
 * each further one adds. That is for a friendly race, which holds a key from every rival.
 */
const MEGABYTES: Record<WorldMode, { forTwo: number; further: number }> = {
  open: { forTwo: 330, further: 20 },
  traceless: { forTwo: 370, further: 25 },
  tracks: { forTwo: 520, further: 100 },
};
/** The part of a device's memory that one tab is taken to get before it is closed. */
const TAB_SHARE = 0.25;
/** The gigabytes assumed of a phone or a tablet whose browser does not tell them. */
const UNTOLD_GIGABYTES = 2;

/** Says why this device may be too small for a race, or gives null if it should do. */
export function deviceWarning(mode: WorldMode, players: number): string | null {
  const told = (navigator as { deviceMemory?: number }).deviceMemory;
  const isHandheld = matchMedia("(pointer: coarse)").matches;
  const gigabytes = told ?? (isHandheld ? UNTOLD_GIGABYTES : Number.POSITIVE_INFINITY);
  const peak = (mode: WorldMode): number =>
    MEGABYTES[mode].forTwo + (players - 2) * MEGABYTES[mode].further;
  const fits = (mode: WorldMode): boolean => peak(mode) <= gigabytes * 1024 * TAB_SHARE;
  if (fits(mode)) return null;

  const need = `“${MODES[mode].name}” can take ${peak(mode)} MB of memory with ${players} explorers`;
  const supply = told
    ? `this device has about ${told} GB in all`
    : "some phones and tablets give a page less";
  const advice = fits("open") ? ` “${MODES.open.name}” takes less.` : "";
  return `${need}, and ${supply}. The browser may close the page in mid-race.${advice}`;
}
