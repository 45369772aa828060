// Fetches the engine and the games while the visitor looks at the first screen.

import { desk } from "../engine/desk.ts";
import { PAGES, SCREENS } from "./chunks.ts";
import { missingForEngine } from "./features.ts";

/** A failure here needs no message: whatever needs the part later tries again, and reports it. */
function ignore(): void {}

async function warmUp(): Promise<void> {
  if (missingForEngine().length > 0) return;
  desk.ask("phrases", null).catch(ignore);
  // One at a time, so that running their code never holds up a frame.
  for (const chunk of [PAGES.others, ...Object.values(SCREENS), ...Object.values(PAGES)]) {
    await chunk.load().catch(ignore);
  }
}

export function warmUpAfterPaint(): void {
  requestAnimationFrame(() => setTimeout(() => document.fonts.ready.then(warmUp)));
}
