// Finds the puzzle that a name stands for.

import { type Desk, desk } from "../../engine/desk.ts";
import type { LaserFound, LaserPuzzle, LaserScene } from "../../engine/types.ts";
import { readProgress } from "./progress.ts";

/** The puzzles that have been generated in this visit, by name. */
const generated = new Map<string, LaserPuzzle>();

export interface Opened extends LaserFound {
  puzzle: LaserPuzzle;
}

/** Opens a puzzle. One that must be generated goes to the caller's `own` desk, since that takes time. */
export async function openPuzzle(wish: string, own: Desk): Promise<Opened> {
  const found = await desk.ask("laser_find", { name: wish, progress: await readProgress() });
  const { name, series } = found.entry;
  if (series === "campaign" || series === "custom") {
    return { ...found, puzzle: await desk.ask("laser_puzzle", name) };
  }
  const puzzle = generated.get(name) ?? (await own.ask("laser_puzzle", name));
  generated.set(name, puzzle);
  return { ...found, puzzle };
}

/** Gives a puzzle's board with no piece placed. */
export async function startingScene({ text }: Pick<LaserPuzzle, "text">): Promise<LaserScene> {
  const attempt = { puzzle: text, pieces: "", moves: 0, seconds: 0 };
  return (await desk.ask("laser_play", { attempt })).scene;
}
