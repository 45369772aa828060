// What the match page says about a game of battleship.

import type { AnsweredShot, BattleshipChoice, BattleshipView } from "../../engine/types.ts";
import type { Proved, SeatProps } from "../contract.ts";
import { shipName } from "./squares.ts";

export type Props = SeatProps<BattleshipView, BattleshipChoice>;

export function prompt({ view, choices, snapshot }: Props): string {
  if (view.ships.length === 0) {
    const isHandedIn = snapshot
      ? snapshot.queued > 0 || (!choices && isOwnMove(snapshot))
      : !choices;
    return isHandedIn ? "Your fleet is ready. The match is starting…" : "Place your ships.";
  }
  if (view.fleets_placed < 2) return "Your opponent is placing their ships…";
  if (choices && view.own.afloat.length === 0) return "Last shot: sink their fleet to draw.";
  if (choices)
    return view.enemy.shots.length === 0 ? "Your shot. Pick a square in the fog." : "Your shot.";
  if (view.pending) return `You fired at ${view.pending}. The answer comes with their shot…`;
  return snapshot && isOwnMove(snapshot) ? "Firing…" : "Your opponent is aiming…";
}

function isOwnMove({ seats, seat }: NonNullable<Props["snapshot"]>): boolean {
  return seat !== null && (seats[seat]?.owes_move ?? false);
}

function deed({ square, answer, sunk_length }: AnsweredShot): string {
  if (sunk_length) return `shot at ${square} sank a ${shipName(sunk_length).toLowerCase()}`;
  return `shot at ${square} ${answer === "hit" ? "hit a ship" : "missed"}`;
}

export function proved({ view, snapshot }: Props): Proved | null {
  const mover = snapshot?.moves.at(-1)?.seat;
  if (!snapshot || mover === undefined) return null;
  const isOurs = mover === view.seat;
  const turns = snapshot.moves.slice(2).filter((move) => move.seat === view.seat).length;
  // Each turn answers the opponent's latest shot. Seat 0 fires first, so its first turn answers none.
  const ourAnswer = view.own.shots[turns - (view.seat === 0 ? 2 : 1)];
  const theirAnswer = view.enemy.shots.at(-1);
  const ourShot = view.pending ?? theirAnswer?.square;

  let claim = `${isOurs ? "You" : "Your opponent"} proved `;
  if (snapshot.moves.length <= 2)
    claim += `that ${isOurs ? "your" : "their"} five ships lie on the grid without overlapping, and can no longer be moved.`;
  else if (isOurs && ourAnswer) claim += `that their ${deed(ourAnswer)}.`;
  else if (!isOurs && theirAnswer) claim += `that your ${deed(theirAnswer)}.`;
  else
    claim += `that ${isOurs ? "your" : "their"} first shot falls on the grid, and that no ship has moved.`;

  let learned = view.ships.length > 0 ? "That your fleet is a legal one." : "Nothing yet.";
  if (ourAnswer) learned = `That their ${deed(ourAnswer)}, and where you fired.`;
  else if (ourShot) learned = `That you fired at ${ourShot}.`;

  // A friendly seat shows its fleet as soon as the match is over.
  const isShown = snapshot.is_friendly && snapshot.winners !== null;
  let hidden = "Anything about the squares at which they have not fired.";
  if (isShown) hidden = "Where your ships were, until the match was over and they were shown.";
  else if (!ourAnswer) hidden = "Where any of your ships lies.";
  return { claim, learned, hidden };
}
