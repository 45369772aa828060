// Who is at the table, whose turn it is, and how long they have.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SeatSummary, Snapshot } from "../engine/types.ts";
import { announce } from "../ui/announce.ts";
import { Icon } from "../ui/Icon.tsx";
import { capitalised } from "../ui/words.ts";
import { Speech } from "./Speech.tsx";
import { dropOut } from "./verdict.ts";
import "./Players.css";

const URGENT_SECONDS = 20;

export function Clock({ endsAt, isOwn }: { endsAt: number; isOwn: boolean }): JSX.Element {
  const [, setTick] = useState(0);
  const seconds = Math.max(0, Math.ceil((endsAt - Date.now()) / 1000));
  const isUrgent = seconds <= URGENT_SECONDS;

  useEffect(() => {
    const timer = setInterval(() => setTick(Math.ceil((endsAt - Date.now()) / 1000)), 250);
    return () => clearInterval(timer);
  }, [endsAt]);

  useEffect(() => {
    if (isOwn && isUrgent) announce("Your time is nearly up.");
  }, [isOwn, isUrgent]);

  return (
    <span class={isUrgent ? "clock clock-urgent" : "clock"} role="timer" aria-label="Time left">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}

function statusOf(seat: SeatSummary, hasWon: boolean, isToMove: boolean): string {
  const presence = seat.presence === "away" ? "away" : null;
  const part = hasWon ? "winner" : (dropOut(seat) ?? (isToMove ? "to move" : null));
  return [part, presence].filter(Boolean).join(", ") || (seat.presence ?? "");
}

interface Props {
  snapshot: Snapshot;
  /** Whether the match is happening now. Otherwise it is being replayed, and no clock runs. */
  isRunning: boolean;
}

export function Players({ snapshot, isRunning }: Props): JSX.Element {
  const { seats, countdown, level, winners } = snapshot;
  const endsAt = isRunning && snapshot.has_clock ? countdown?.ends_at : undefined;

  function player(seat: SeatSummary, number: number): JSX.Element {
    const isOwn = number === snapshot.seat;
    const isBot = level !== null && !isOwn;
    const isToMove = seat.owes_move && !snapshot.is_finished;
    const hasWon = !!winners?.includes(number) && winners.length < seats.length;
    // While the player owes a move, the countdown is theirs alone.
    const hasClock = isToMove && (countdown?.timer === "yours") === isOwn;
    const status = statusOf(seat, hasWon, isToMove) || (isBot ? level : "");
    return (
      <li key={number} class={isToMove ? "player player-to-move" : "player"}>
        <span class="badge" data-presence={seat.presence ?? undefined}>
          <Icon name={hasWon ? "star" : isBot ? "bot" : "person"} />
        </span>
        <bdi>{seat.name}</bdi>
        <span class="player-status">{capitalised(status)}</span>
        {hasClock && endsAt !== undefined && <Clock endsAt={endsAt} isOwn={isOwn} />}
        {snapshot.has_talk && <Speech remarks={snapshot.remarks} seat={number} />}
      </li>
    );
  }

  return (
    <ul class="players plain-list" aria-label="Players">
      {seats.map(player)}
    </ul>
  );
}
