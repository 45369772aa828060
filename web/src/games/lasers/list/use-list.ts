// The puzzles on offer, with the visitor's standing in each.

import { desk } from "../../../engine/desk.ts";
import type { LaserEntry, LaserList } from "../../../engine/types.ts";
import { readProgress } from "../progress.ts";
import { useWork, type Work } from "../use-work.ts";

/** Lists the puzzles, and again whenever `moment` changes. */
export function useList(moment = ""): Work<LaserList> {
  return useWork(moment, async () => desk.ask("laser_list", await readProgress()));
}

export function standingOf(entry: LaserEntry, list: LaserList): string {
  if (entry.best) return "solved";
  return list.started.includes(entry.name) ? "started" : "not solved";
}
