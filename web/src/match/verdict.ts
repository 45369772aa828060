// Puts the end of a match into words.

import type { SeatSummary, Snapshot } from "../engine/types.ts";
import { listed } from "../ui/words.ts";

/** Keeps a name that is written from right to left from turning the sentence around it. */
export function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}

export function headline({ winners, seats, seat }: Snapshot): string {
  if (!winners || winners.length === 0) return "Nobody won";
  if (winners.length === seats.length) return "It is a draw";
  if (winners.length === 1 && winners[0] === seat) return "You won";
  return `${listed(winners.map((winner) => isolated(seats[winner]?.name ?? "")))} won`;
}

/** How a seat has dropped out of the match, if it has. */
export function dropOut(seat: SeatSummary): string | null {
  if (seat.cheated) return "broke the rules";
  if (seat.resigned) return "resigned";
  return seat.slashed ? "ran out of time" : null;
}
