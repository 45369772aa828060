// A match's terms, in the words that the page uses elsewhere.

import type { GameInfo, Invited } from "../engine/types.ts";
import { MODES } from "../games/world/modes.ts";
import { counted } from "../ui/words.ts";

/** Describes a game within a sentence. The engine calls a race by its protocol, such as "world-open". */
export function descriptionOf({ description, mode, seats }: GameInfo): string {
  if (!mode) return description;
  return description.replace(`world-${mode}`, `a race for ${seats} (“${MODES[mode].name}”)`);
}

function duration(seconds: number): string {
  return seconds % 60 === 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
}

/** The time that the players get. */
export function paceOf({ clock, reserve }: Invited): string {
  const pace = `${duration(clock)} a move`;
  return reserve > 0 ? `${pace}, and ${duration(reserve)} in reserve` : pace;
}
