// The addresses under #/lasers.

import { linkTo } from "../../ui/ShareLink.tsx";

export const LIST = "#/lasers/puzzles";
export const EDITOR = "#/lasers/editor";
export const BOUNTIES = "#/lasers/bounties";

/** The fragment that opens one bounty. */
export function bountyPlace(chainId: number, number: number): string {
  return `${BOUNTIES}/${chainId}/${number}`;
}

/** The fragment at which a bounty is offered on the puzzle with this text. */
export function offerPlace(puzzle: string): string {
  return `${BOUNTIES}/new/${puzzle}`;
}

/** The fragment that opens a puzzle, or that checks a proof of its solution. */
export function placeOf(puzzle: string, proof?: string): string {
  const parts = proof ? [puzzle, proof] : [puzzle];
  return `#/lasers/${parts.map(encodeURIComponent).join("/")}`;
}

/** The whole link to a puzzle, or to a proof of its solution. */
export function linkOf(puzzle: string, proof?: string): string {
  return linkTo(placeOf(puzzle, proof).slice(1));
}

/** The parts of what follows #/lasers. */
export function partsOf(path: string): string[] {
  return path.replace(/\?.*/, "").split("/").filter(Boolean).map(decoded);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
