// The bar of any long work in a match, or on the way to one.

import type { JSX } from "preact";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import type { ActivityState } from "./state.ts";

export function Work({ state }: { state: ActivityState }): JSX.Element | null {
  const progress = state.progress.value;
  if (!progress) return null;
  // The engine's names for its first steps would mean nothing to a newcomer.
  const label = state.snapshot.value?.round ? progress.step : "Getting the match ready";
  return <ProgressBar {...progress} label={label} />;
}
