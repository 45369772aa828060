// Turns taps and keys into changes to a board. Solving a puzzle and making one work alike.

import { signal } from "@preact/signals";
import type { LaserChange, LaserScene, LaserSquare, LaserTool } from "../../../engine/types.ts";
import { announce } from "../../../ui/announce.ts";
import { reasonOf } from "../../../ui/words.ts";

/** A piece in the tray. One without a count never runs out. */
export interface Supply {
  tool: LaserTool;
  name: string;
  count?: number;
}

/** A board that can be changed. A component that reads its fields is drawn again when they change. */
export interface Surface {
  readonly scene: LaserScene;
  readonly supplies: Supply[];
  readonly canUndo: boolean;
  /** Whether the board takes no more changes. */
  readonly isFrozen: boolean;
  /** Gives the board as a change would leave it. */
  preview(change: LaserChange): Promise<LaserScene>;
  /** Makes a change. It fails with the engine's reason if that refuses it. */
  apply(change: LaserChange): Promise<void>;
  undo(): Promise<void>;
}

export class Hands {
  /** The name of the square that keys and buttons act on. */
  readonly cursor = signal("A1");
  /** The place in the tray of the piece that a tap puts down. */
  readonly chosen = signal(0);
  /** Why the last change was refused, or nothing. */
  readonly refusal = signal("");
  readonly surface: Surface;
  /** The square of the piece that was handled last. */
  #lastHandled = "";
  #queue: Promise<void> = Promise.resolve();

  constructor(surface: Surface) {
    this.surface = surface;
    this.#chooseOneThatIsLeft();
  }

  /** The square with this name, unless the board has none. */
  square(name: string): LaserSquare | undefined {
    return this.surface.scene.squares.find((square) => square.name === name);
  }

  /** Does some work after all that came before it, so that quick taps each see the last one's outcome. */
  inTurn(work: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      if (this.surface.isFrozen) return;
      try {
        await work();
        this.refusal.value = "";
        this.#chooseOneThatIsLeft();
      } catch (error) {
        this.refusal.value = reasonOf(error);
        announce(this.refusal.value);
      }
    });
    return this.#queue;
  }

  change(change: LaserChange): Promise<void> {
    return this.inTurn(() => this.#apply(change));
  }

  /** Turns a loose piece, or puts the chosen one down. With none left, the last one handled moves there. */
  tap(square: string): void {
    this.cursor.value = square;
    this.inTurn(async () => {
      const supply = this.surface.supplies[this.chosen.value];
      const from = this.#lastHandled;
      if (this.square(square)?.piece?.is_loose) {
        await this.#apply({ change: "turn", square, eighths: 1 });
      } else if (supply?.count === 0 && this.square(from)?.piece?.is_loose) {
        await this.#apply({ change: "move", from, square });
      } else if (supply) {
        await this.#apply({ change: "place", square, tool: supply.tool });
      }
    });
  }

  turn(eighths: number): void {
    this.change({ change: "turn", square: this.cursor.value, eighths });
  }

  remove(): void {
    this.change({ change: "remove", square: this.cursor.value });
  }

  undo(): void {
    this.inTurn(async () => {
      if (!this.surface.canUndo) return announce("There is nothing to undo.");
      await this.surface.undo();
      announce(`Undone. ${this.surface.scene.report}`);
    });
  }

  choose(at: number): void {
    this.inTurn(async () => {
      const supply = this.surface.supplies[at];
      if (!supply) return;
      if (supply.count === 0) throw new Error(`there is no ${supply.name} left`);
      this.chosen.value = at;
      announce(`Chose the ${supply.name}.`);
    });
  }

  async #apply(change: LaserChange): Promise<void> {
    await this.surface.apply(change);
    if (change.change === "reset") return announce(`Cleared. ${this.surface.scene.report}`);
    this.#lastHandled = change.square;
    announce(`${this.square(change.square)?.words}. ${this.surface.scene.report}`);
  }

  #chooseOneThatIsLeft(): void {
    const { supplies } = this.surface;
    const first = supplies.findIndex((supply) => supply.count !== 0);
    if (supplies[this.chosen.peek()]?.count === 0 && first >= 0) this.chosen.value = first;
  }
}
