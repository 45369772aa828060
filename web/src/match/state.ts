// What an activity has told the page so far.

import { batch, type Signal, signal } from "@preact/signals";
import type {
  Activity,
  Command,
  EngineEvent,
  MatchInfo,
  Order,
  Snapshot,
} from "../engine/types.ts";

export type EventOf<Name> = Extract<EngineEvent, { event: Name }>;

/** What a match's screens need of the activity or the job that runs it. */
export interface Running {
  readonly state: Signal<ActivityState>;
  readonly keepsMatches: boolean;
  /** Whether it takes no more orders, though its last match is still shown. */
  readonly hasEnded?: boolean;
  /** What it runs, unless it is a job for stakes. */
  readonly activity?: Activity;
  order(order: Order): void;
  command(command: Command): void;
  choose(choice: unknown): void;
}

/** Each part is a signal of its own, so that a report of progress does not draw the board again. */
export class ActivityState {
  readonly progress = signal<EventOf<"progress"> | null>(null);
  readonly preview = signal<EventOf<"preview"> | null>(null);
  readonly offer = signal<EventOf<"offer"> | null>(null);
  readonly present = signal<EventOf<"present"> | null>(null);
  readonly lobby = signal<EventOf<"lobby"> | null>(null);
  readonly info = signal<MatchInfo | null>(null);
  readonly snapshot = signal<Snapshot | null>(null);
  /** The last thing that went wrong without ending the activity. */
  readonly notice = signal<string | null>(null);
  /** Why the player's last choice was refused. */
  readonly refusal = signal<string | null>(null);
  /** Whether the player has made a choice that no snapshot shows yet. */
  readonly isChoicePending = signal(false);
  /** Counts the rematches, each of which gets a fresh screen. */
  readonly rematches = signal(0);
  #commandsSent = 0;
  /** The place of the last choice among the commands, counted from 1. */
  #lastChoice = 0;

  take(event: EngineEvent): void {
    batch(() => {
      this.progress.value = event.event === "progress" ? event : null;
      if (event.event === "offer") this.offer.value = event;
      else if (event.event === "present") this.present.value = event;
      else if (event.event === "lobby") this.lobby.value = event;
      else if (event.event === "notice") this.notice.value = event.text;
      else if (event.event === "preview") this.#takePreview(event);
      else if (event.event === "match") this.#takeInfo(event.info);
      else if (event.event === "snapshot") this.#takeSnapshot(event.snapshot);
    });
  }

  /** The command that plays a choice now. */
  commandFor(choice: unknown): Command {
    const snapshot = this.snapshot.value;
    if (!snapshot?.view) return { command: "queue", choice };
    const isAsked = snapshot.question !== null && !this.isChoicePending.value;
    return { command: isAsked ? "choose" : "choose_early", round: snapshot.round, choice };
  }

  /** Notes a command that is on its way to the engine. */
  noteSent(command: Command): void {
    this.#commandsSent += 1;
    if (!("choice" in command)) return;
    this.#lastChoice = this.#commandsSent;
    this.isChoicePending.value = true;
    this.refusal.value = null;
  }

  #takePreview(preview: EventOf<"preview">): void {
    if (this.snapshot.value?.is_finished) this.#beginRematch();
    this.preview.value = preview;
  }

  #takeInfo(info: MatchInfo): void {
    const last = this.info.value;
    if (last && last.id !== info.id) this.#beginRematch();
    if (!last) this.notice.value = null;
    this.info.value = info;
  }

  #takeSnapshot(snapshot: Snapshot): void {
    if (snapshot.round !== this.snapshot.value?.round) this.refusal.value = null;
    if (snapshot.refusal) this.refusal.value = snapshot.refusal;
    // A command that was meant for the last match may have been counted in this one.
    this.#commandsSent = Math.max(this.#commandsSent, snapshot.commands_taken);
    this.isChoicePending.value = snapshot.commands_taken < this.#lastChoice;
    this.snapshot.value = snapshot;
  }

  #beginRematch(): void {
    for (const part of [this.preview, this.offer, this.info, this.snapshot, this.refusal]) {
      part.value = null;
    }
    this.#commandsSent = 0;
    this.#lastChoice = 0;
    this.isChoicePending.value = false;
    this.rematches.value += 1;
  }
}
