// The world's modes, in a player's words.

import type { WorldMode } from "../../engine/types.ts";

export const MODES: Record<WorldMode, { name: string; about: string }> = {
  open: {
    name: "In sight",
    about: "You take turns and see where your rivals walk, but not what they find.",
  },
  traceless: {
    name: "Unseen",
    about: "All move at once, and nobody leaves a trace.",
  },
  tracks: {
    name: "Footprints",
    about:
      "You take turns unseen, but leave footprints. Rooms that you saw long ago fade, and may change.",
  },
};
