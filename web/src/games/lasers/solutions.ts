// Keeps the solutions that money depends on until the tab is closed, so that a reload does not lose one.

/** The digit is the format's version. The puzzle's text follows, and the value is a list of pieces. */
const PREFIX = "fogbound.solution1.";

/** What this visit has kept, for a browser that stores nothing. */
const kept = new Map<string, string>();

export function keepSolution(puzzle: string, pieces: string): void {
  kept.set(puzzle, pieces);
  try {
    sessionStorage.setItem(PREFIX + puzzle, pieces);
  } catch {
    // It then lasts until the next reload.
  }
}

export function keptSolution(puzzle: string): string | null {
  try {
    return kept.get(puzzle) ?? sessionStorage.getItem(PREFIX + puzzle);
  } catch {
    return null;
  }
}
