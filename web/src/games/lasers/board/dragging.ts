// Carries a piece with a mouse or a finger, while the beams show what dropping it would do.

import { batch, signal } from "@preact/signals";
import type { LaserChange, LaserScene, LaserTool } from "../../../engine/types.ts";
import type { Hands } from "./hands.ts";

/** The pixels that a pointer must move before a press is no longer a tap. */
const SLACK = 8;

/** A piece that is picked up. It comes from the tray unless it names a square. */
interface Load {
  tool: LaserTool;
  facing?: number | null;
  from?: string;
}

export class Dragging {
  /** The piece under the pointer, and where that is in the window. */
  readonly carried = signal<(Load & { x: number; y: number; isByTouch: boolean }) | undefined>(
    undefined,
  );
  /** The name of the square under the pointer. */
  readonly over = signal<string | undefined>(undefined);
  /** The board as a drop would leave it. */
  readonly preview = signal<LaserScene | undefined>(undefined);
  readonly #hands: Hands;
  #listeners: AbortController | undefined;
  #wasDragged = false;
  /** Counts the previews that were asked for, so that a late answer can be told from the latest. */
  #asked = 0;

  constructor(hands: Hands) {
    this.#hands = hands;
  }

  /** Follows a press on a piece until it ends. */
  pickUp(press: PointerEvent, load: Load): void {
    if (!press.isPrimary || press.button !== 0 || this.#hands.surface.isFrozen) return;
    this.cancel();
    this.#listeners = new AbortController();
    const options = { signal: this.#listeners.signal };
    const follow = (event: PointerEvent): void => {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      if (event.isPrimary && (this.carried.value || distance > SLACK)) this.#carry(load, event);
    };
    addEventListener("pointermove", follow, options);
    addEventListener("pointerup", (event) => event.isPrimary && this.#drop(load), options);
    addEventListener("pointercancel", () => this.cancel(), options);
    addEventListener("keydown", (event) => event.key === "Escape" && this.cancel(), options);
  }

  /** Whether a click is a tap. A browser also sends one at the end of a drag. */
  isTap(click: MouseEvent): boolean {
    return click.detail === 0 || !this.#wasDragged;
  }

  /** Keeps a browser from taking a quick drag for a fling, after which it would swallow the next tap. */
  readonly claimTouch = (move: TouchEvent): void => {
    if (this.carried.value && move.cancelable) move.preventDefault();
  };

  /** Puts the piece back. */
  cancel(): void {
    this.#letGo();
    this.preview.value = undefined;
  }

  #carry(load: Load, { clientX: x, clientY: y, pointerType }: PointerEvent): void {
    const isFirst = !this.carried.value;
    if (isFirst) {
      this.#wasDragged = true;
      addEventListener("pointerdown", () => this.#forgetDrag(), { once: true, capture: true });
    }
    const square = document.elementFromPoint(x, y)?.getAttribute("data-square") ?? undefined;
    this.carried.value = { ...load, x, y, isByTouch: pointerType === "touch" };
    if (!isFirst && square === this.over.value) return;
    this.over.value = square;
    this.#show(changeFor(load, square));
  }

  #forgetDrag(): void {
    this.#wasDragged = false;
  }

  async #show(change: LaserChange | undefined): Promise<void> {
    const number = ++this.#asked;
    // A square that refuses the piece leaves the board as it is. The drop then says why.
    const scene = change && (await this.#hands.surface.preview(change).catch(() => undefined));
    if (number === this.#asked) this.preview.value = scene;
  }

  async #drop(load: Load): Promise<void> {
    const square = this.over.value;
    const change = this.carried.value && changeFor(load, square);
    this.#letGo();
    if (square) this.#hands.cursor.value = square;
    if (change) await this.#hands.change(change);
    if (!this.carried.value) this.preview.value = undefined;
  }

  #letGo(): void {
    this.#listeners?.abort();
    this.#asked++;
    batch(() => {
      this.carried.value = undefined;
      this.over.value = undefined;
    });
  }
}

/** What dropping a piece does, on a square or else off the board. */
function changeFor({ tool, from }: Load, square: string | undefined): LaserChange | undefined {
  if (square) return from ? { change: "move", from, square } : { change: "place", square, tool };
  return from ? { change: "remove", square: from } : undefined;
}
