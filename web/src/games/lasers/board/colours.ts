// The seven colours of light, as they are drawn on the dark board. Each also has its letter.

import type { ColourName } from "../../../engine/types.ts";

export const PAINT: Record<ColourName, string> = {
  red: "#ff6157",
  green: "#3fe081",
  yellow: "#ffdd4a",
  blue: "#5c9dff",
  magenta: "#f877f0",
  cyan: "#4fe9f0",
  white: "#f6f9ff",
};

/** The colour of the board, and of a letter on a bright piece. */
export const NIGHT = "#0d1821";

export function letterOf(colour: ColourName): string {
  return colour.charAt(0).toUpperCase();
}
