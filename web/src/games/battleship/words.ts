// What the match page says about a game of battleship.

import type {
  AnsweredShot,
  BattleshipChoice,
  BattleshipView,
  Snapshot,
} from "../../engine/types.ts";
import type { Proved, SeatProps } from "../contract.ts";
import { isCatchingUp } from "../outbox.ts";
import { shipName } from "./squares.ts";

export type Props = SeatProps<BattleshipView, BattleshipChoice>;

/** The number of moves that place fleets. */
const FLEETS = 2;

export function prompt({ view, choices, snapshot }: Props): string {
  const isOurMove = snapshot?.seats[view.seat]?.owes_move ?? true;
  if (view.ships.length === 0) {
    if (!isOurMove && snapshot?.queued) return "Your opponent is placing their ships…";
    return isOurMove && !choices && !isCatchingUp(snapshot)
      ? "Hiding your fleet…"
      : "Place your ships.";
  }
  if (view.fleets_placed < FLEETS) return "Your opponent is placing their ships…";
  if (view.pending) return `You fired at ${view.pending}. Their turn…`;
  if (isCatchingUp(snapshot)) return "Waiting for the connection…";
  if (!choices) return isOurMove ? "Firing…" : "Your opponent is aiming…";
  if (view.own.afloat.length === 0) return "Last shot: sink their fleet to draw.";
  return view.enemy.shots.length === 0 ? "Your shot. Pick a square in the fog." : "Your shot.";
}

function deed({ square, answer, sunk_length }: AnsweredShot): string {
  if (sunk_length) return `shot at ${square} sank a ${shipName(sunk_length).toLowerCase()}`;
  return `shot at ${square} ${answer === "hit" ? "hit a ship" : "missed"}`;
}

/** The opponent's last shot that the player has answered. The view shows a shot before its answer has gone. */
function lastAnswered(view: BattleshipView, { moves }: Snapshot): AnsweredShot | undefined {
  const turns = moves.slice(FLEETS).filter((move) => move.seat === view.seat).length;
  // Seat 0 fires first, so its first turn answers nothing.
  const answers = view.seat === 0 ? turns - 1 : turns;
  return view.own.shots[answers - 1];
}

function claim(view: BattleshipView, snapshot: Snapshot): string {
  const isOurs = snapshot.moves.at(-1)?.seat === view.seat;
  const [who, whose, other] = isOurs
    ? ["You", "your", "their"]
    : ["Your opponent", "their", "your"];
  const shot = isOurs ? lastAnswered(view, snapshot) : view.enemy.shots.at(-1);
  if (shot) return `${who} proved that ${other} ${deed(shot)}.`;
  if (snapshot.moves.length > FLEETS) return `${who} proved that ${whose} shot falls on the grid.`;
  return `${who} proved that ${whose} five ships lie on the grid without overlapping.`;
}

function learned(view: BattleshipView, snapshot: Snapshot): string {
  const answered = lastAnswered(view, snapshot);
  const fired = view.pending ?? view.enemy.shots.at(-1)?.square;
  if (answered) return `They learned that their ${deed(answered)}, and that you fired at ${fired}.`;
  if (fired) return `They learned that you fired at ${fired}.`;
  if (view.ships.length > 0) return "They learned that your fleet keeps to the rules.";
  return "They have learned nothing from you yet.";
}

function hidden(view: BattleshipView, snapshot: Snapshot): string {
  // A friendly seat shows its fleet as soon as the match is over.
  if (snapshot.is_friendly && snapshot.winners) return "They did not see your fleet until the end.";
  if (!lastAnswered(view, snapshot)) return "They did not learn where any of your ships lies.";
  return "They did not see any square at which they have not fired.";
}

export function proved({ view, snapshot }: Props): Proved | null {
  if (!snapshot || snapshot.moves.length === 0) return null;
  return {
    claim: claim(view, snapshot),
    learned: learned(view, snapshot),
    hidden: hidden(view, snapshot),
  };
}
