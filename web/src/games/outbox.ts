// Keeps a player's choices between the press and the snapshot that shows them, so that none is lost.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Snapshot } from "../engine/types.ts";
import type { SeatProps } from "./contract.ts";

export interface Outbox<Choice> {
  /** The choice that the engine has been given, until it asks for another. */
  sent: Choice | null;
  /** The choices that were made before their turn, in order. */
  waiting: Choice[];
  /** Gives the engine a choice at once. */
  send(choice: Choice): void;
  /** Replaces the waiting choices. Each is sent when its turn comes. */
  queue(change: (waiting: Choice[]) => Choice[]): void;
}

interface Contents<Choice> {
  sent: Choice | null;
  /** How many commands the engine had taken before the sent choice. */
  takenBefore: number;
  waiting: Choice[];
}

/** A waiting choice is dropped if play has overtaken it by its turn, so that it no longer `isOpen`. */
export function useOutbox<View, Choice>(
  props: SeatProps<View, Choice>,
  isOpen: (choice: Choice) => boolean,
): Outbox<Choice> {
  // A press can come before the next drawing, or after a wait, so none of this can be ordinary state.
  const box = useRef<Contents<Choice>>({ sent: null, takenBefore: 0, waiting: [] }).current;
  const latest = useRef({ ...props, isOpen });
  latest.current = { ...props, isOpen };
  const [, redraw] = useState({});
  const taken = (): number => latest.current.snapshot?.commands_taken ?? 0;

  function send(choice: Choice): void {
    box.sent = choice;
    box.takenBefore = taken();
    latest.current.choose(choice);
    redraw({});
  }

  function sendNext(): void {
    if (box.sent !== null || latest.current.choices === null || box.waiting.length === 0) return;
    const [next, ...rest] = box.waiting.filter(latest.current.isOpen);
    box.waiting = rest;
    if (next === undefined) redraw({});
    else send(next);
  }

  function queue(change: (waiting: Choice[]) => Choice[]): void {
    box.waiting = change(box.waiting);
    sendNext();
    redraw({});
  }

  const { choices, snapshot, isLive } = props;
  const isAskedAgain = choices !== null && taken() !== box.takenBefore && !snapshot?.queued;
  if (isAskedAgain || !isLive) box.sent = null;
  if (!isLive) box.waiting = [];
  useLayoutEffect(sendNext);

  return { sent: box.sent, waiting: box.waiting, send, queue };
}

/** Whether a friendly match that was just opened has yet to hear from a relay, and so asks for nothing. */
export function isCatchingUp(snapshot: Snapshot | null): boolean {
  if (!snapshot?.is_friendly || snapshot.seat === null) return false;
  const isOurMove = snapshot.seats[snapshot.seat]?.owes_move === true;
  return isOurMove && snapshot.question === null && snapshot.commands_taken === 0;
}
