// A puzzle while it is being made: the draft, what can be undone, and the saving of each change.

import { batch, type Signal, signal } from "@preact/signals";
import { desk } from "../../../engine/desk.ts";
import type {
  ColourName,
  LaserCatalogue,
  LaserChange,
  LaserDraft,
  LaserEdited,
  LaserScene,
} from "../../../engine/types.ts";
import { isRecord, stored } from "../../../ui/stored.ts";
import type { Supply, Surface } from "../board/hands.ts";

/** The engine checks what was stored, so any object passes here. */
const saved = stored("lasers-draft", 1, (found) =>
  isRecord(found) ? (found as unknown as LaserDraft) : null,
);

export class Drafting implements Surface {
  readonly isFrozen = false;
  /** The colour of the sources, targets and filters in the tray. */
  readonly colour = signal<ColourName>("white");
  /** Whether the last change will outlast this visit. */
  readonly isSaved = signal(true);
  readonly #catalogue: LaserCatalogue;
  readonly #edited: Signal<LaserEdited>;
  /** The draft before each change, the latest last. */
  readonly #history = signal<LaserDraft[]>([]);

  /** Goes on with the stored draft, or begins a new one if there is none that can be read. */
  static async open(catalogue: LaserCatalogue): Promise<Drafting> {
    const resumed = desk.ask("laser_edit", { draft: saved.value });
    return new Drafting(catalogue, await resumed.catch(() => desk.ask("laser_edit", {})));
  }

  private constructor(catalogue: LaserCatalogue, edited: LaserEdited) {
    this.#catalogue = catalogue;
    this.#edited = signal(edited);
  }

  get edited(): LaserEdited {
    return this.#edited.value;
  }

  get scene(): LaserScene {
    return this.edited.scene;
  }

  get supplies(): Supply[] {
    const colour = this.colour.value;
    return this.#catalogue.kinds.map(({ kind, has_colour }) => ({
      tool: { kind, colour: has_colour ? colour : null },
      name: kind,
    }));
  }

  get canUndo(): boolean {
    return this.#history.value.length > 0;
  }

  async preview(change: LaserChange): Promise<LaserScene> {
    return (await desk.ask("laser_edit", { draft: this.edited.draft, change })).scene;
  }

  async apply(change: LaserChange): Promise<void> {
    this.#advance(await desk.ask("laser_edit", { draft: this.edited.draft, change }));
  }

  /** Changes some of the draft's fields, such as its size. */
  async amend(fields: Partial<LaserDraft>): Promise<void> {
    this.#advance(await desk.ask("laser_edit", { draft: { ...this.edited.draft, ...fields } }));
  }

  /** Changes the title or the hint. A text field has an undo of its own, so this is no step of the board's. */
  async write(fields: Partial<LaserDraft>): Promise<void> {
    const { draft } = this.edited;
    const edited = await desk.ask("laser_edit", { draft: { ...draft, ...fields } });
    // Earlier steps with the same words take the new ones, so that undoing a step keeps what was typed.
    const reworded = (step: LaserDraft): LaserDraft =>
      step.title === draft.title && step.hint === draft.hint ? { ...step, ...fields } : step;
    this.#keep(edited, this.#history.value.map(reworded));
  }

  /** Puts a file's puzzle in place of the draft. That can be undone. */
  async load(file: File): Promise<void> {
    // One byte more than the limit is enough for the engine to refuse a large file.
    const start = await file.slice(0, this.#catalogue.largest_file + 1).arrayBuffer();
    await this.amend(await desk.ask("laser_read_file", [...new Uint8Array(start)]));
  }

  /** Begins a new draft. That can be undone. */
  async begin(): Promise<void> {
    this.#advance(await desk.ask("laser_edit", {}));
  }

  async undo(): Promise<void> {
    const history = this.#history.value;
    this.#keep(await desk.ask("laser_edit", { draft: history.at(-1) }), history.slice(0, -1));
  }

  #advance(edited: LaserEdited): void {
    const { draft } = this.edited;
    if (JSON.stringify(edited.draft) === JSON.stringify(draft)) return;
    this.#keep(edited, [...this.#history.value, draft]);
  }

  #keep(edited: LaserEdited, history: LaserDraft[]): void {
    batch(() => {
      this.isSaved.value = saved.set(edited.draft);
      this.#edited.value = edited;
      this.#history.value = history;
    });
  }
}
