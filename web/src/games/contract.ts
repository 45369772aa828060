// What the match page and a game's screen know of each other.

import type { ComponentType } from "preact";
import type { Command, GameInfo, Setup, Snapshot } from "../engine/types.ts";

/** What a game's screen draws for a seat: in play, after the end, and in a replay. */
export interface SeatProps<View, Choice> {
  game: GameInfo;
  view: View;
  /** The legal choices, or a sample of them. It is null while the player has nothing to choose. */
  choices: Choice[] | null;
  /** The rest of the match. It is null while the match is still being set up. */
  snapshot: Snapshot | null;
  /** Whether the player can still move in this match. It is false after the end, and in a replay. */
  isLive: boolean;
  /** Plays a choice. One that is made before its question comes is played then. */
  choose(choice: Choice): void;
  /** Sends the engine any other command. */
  command(command: Command): void;
}

/** What a game's screen draws for somebody without a seat. */
export interface SpectatorProps<Position> {
  game: GameInfo;
  /** The public position. It is null while a spectator has nothing to see. */
  position: Position | null;
  snapshot: Snapshot;
}

/** The last proof, in plain sentences with no word of cryptography but "proved". */
export interface Proved {
  /** What has just been proved, and by whom. */
  claim: string;
  /** What the opponent has learned from the player's last move. */
  learned: string;
  /** What the opponent has not learned. */
  hidden: string;
}

/** All that the match page needs of one game. Each game's `screen.tsx` exports one as its default. */
export interface GameScreen<View, Choice, Position> {
  /** Draws the board, with its controls. It fills the width that it is given. */
  Seat: ComponentType<SeatProps<View, Choice>>;
  Spectator: ComponentType<SpectatorProps<Position>>;
  /** Draws the rules for a newcomer. */
  Rules: ComponentType<{ game: GameInfo }>;
  /** Says in a few words what the player should do or is waiting for, while the match runs. */
  prompt(props: SeatProps<View, Choice>): string;
  /** Explains the last proof. There is none before the first. */
  proved(props: SeatProps<View, Choice>): Proved | null;
}

/** The fields with which a visitor changes a game's terms. Each game's `options.tsx` exports them. */
export interface OptionsProps<Chosen extends Setup> {
  setup: Chosen;
  /** Whether the match will be against people. Otherwise it is against bots. */
  isFriendly: boolean;
  /** Whether the match is for a stake, so that the terms which a stake fixes are not asked for. */
  isStaked?: boolean;
  onChange(setup: Chosen): void;
}
