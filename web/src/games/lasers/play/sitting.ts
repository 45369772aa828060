// One puzzle while it is open: its pieces, its clock, what can be undone, and the saving of each change.

import { batch, type Signal, signal } from "@preact/signals";
import { desk } from "../../../engine/desk.ts";
import type {
  LaserAttempt,
  LaserChange,
  LaserKept,
  LaserPlay,
  LaserResumed,
  LaserScene,
} from "../../../engine/types.ts";
import type { Supply, Surface } from "../board/hands.ts";
import type { Opened } from "../opening.ts";
import { changeProgress } from "../progress.ts";

/** Runs a change to the progress. */
type Store = typeof changeProgress;

/** An author's test counts for nothing, so it starts from no progress and keeps none. */
const NO_STORE: Store = (change) => change(null);

export class Sitting implements Surface {
  readonly opened: Opened;
  /** What the attempt came to, once it solves the puzzle. */
  readonly result = signal<LaserKept | undefined>(undefined);
  readonly #store: Store;
  readonly #play: Signal<LaserPlay>;
  /** The player's pieces before each change, the latest last. */
  readonly #history = signal<string[]>([]);
  /** The moment up to which the attempt's time has been counted. */
  #countedUntil = performance.now();

  /** Goes on with the pieces that were left on a puzzle. */
  static async open(opened: Opened, isTest: boolean): Promise<Sitting> {
    const store = isTest ? NO_STORE : changeProgress;
    const visit = { name: opened.entry.name, puzzle: opened.puzzle.text };
    const resume = (progress: string | null): Promise<LaserResumed> =>
      desk.ask("laser_resume", { ...visit, progress });
    return new Sitting(opened, store, (await store(resume)).play);
  }

  private constructor(opened: Opened, store: Store, play: LaserPlay) {
    this.opened = opened;
    this.#store = store;
    this.#play = signal(play);
  }

  get attempt(): LaserAttempt {
    return this.#play.value.attempt;
  }

  get scene(): LaserScene {
    return this.#play.value.scene;
  }

  get supplies(): Supply[] {
    return this.#play.value.stock;
  }

  get canUndo(): boolean {
    return this.#history.value.length > 0;
  }

  /** A solved board stays as it is, so that one tap too many does not spoil it. */
  get isFrozen(): boolean {
    return this.#play.value.is_solved;
  }

  async preview(change: LaserChange): Promise<LaserScene> {
    return (await desk.ask("laser_play", { attempt: this.attempt, change })).scene;
  }

  async apply(change: LaserChange): Promise<void> {
    const { pieces } = this.attempt;
    const play = await desk.ask("laser_play", { attempt: this.attempt, change });
    if (play.attempt.pieces !== pieces) await this.#keep(play, [...this.#history.value, pieces]);
  }

  async undo(): Promise<void> {
    const history = this.#history.value;
    await this.layOut(history.at(-1) ?? "", history.slice(0, -1));
  }

  /** Puts these pieces on the board, in place of all others. */
  async layOut(pieces: string, history: string[] = []): Promise<void> {
    const attempt = { ...this.attempt, pieces };
    await this.#keep(await desk.ask("laser_play", { attempt }), history);
  }

  /** Saves a change and then shows it, so that a reload loses nothing that was seen. */
  async #keep(play: LaserPlay, history: string[]): Promise<void> {
    const seconds = Math.floor((performance.now() - this.#countedUntil) / 1000);
    this.#countedUntil += 1000 * seconds;
    const attempt = { ...play.attempt, seconds: play.attempt.seconds + seconds };
    const keeping = { name: this.opened.entry.name, opened_on: this.opened.today, attempt };
    const kept = await this.#store((progress) => desk.ask("laser_keep", { ...keeping, progress }));
    batch(() => {
      this.#play.value = { ...play, attempt };
      this.#history.value = history;
      if (play.is_solved) this.result.value = kept;
    });
  }
}
