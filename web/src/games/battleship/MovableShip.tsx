// A ship that is being placed: it can be dragged, tapped to turn, and moved with the arrow keys.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ShipChange } from "../../engine/types.ts";
import { ShipShape } from "./ShipShape.tsx";
import {
  ARROWS,
  clamp,
  type DrawnShip,
  SIDE,
  type Spot,
  shipName,
  shipStyle,
  spotOf,
  squareAt,
} from "./squares.ts";

/** How many pixels a press may move and still be a tap. */
const TAP_SLACK = 7;

interface Props {
  ship: DrawnShip;
  /** The id of the text that explains the controls. */
  helpId: string;
  fits(bow: string): Promise<boolean>;
  onChange(change: ShipChange): Promise<void>;
}

/** Where a press began. */
interface Press {
  pointer: number;
  x: number;
  y: number;
  /** The width of a square in pixels. */
  unit: number;
  /** The ship's square that is under the pointer, counted from 0 at the bow. */
  part: number;
  isDrag: boolean;
}

export function describeShip({ length, bow, direction }: DrawnShip): string {
  return `${shipName(length)}, length ${length}, at ${bow}, ${direction}`;
}

function nearestSquare({ column, row }: Spot): string {
  return squareAt({ column: Math.round(column), row: Math.round(row) });
}

export function MovableShip({ ship, helpId, fits, onChange }: Props): JSX.Element {
  const press = useRef<Press | null>(null);
  const [held, setHeld] = useState<Spot | null>(null);
  const [blocked, setBlocked] = useState<string | null>(null);
  const target = held && nearestSquare(held);
  const isAcross = ship.direction === "across";

  useEffect(() => {
    if (target) fits(target).then((isFree) => setBlocked(isFree ? null : target));
  }, [target]);

  /** Where the pointer has taken the bow. The ship stays on the sea, wherever the pointer goes. */
  function draggedTo(event: PointerEvent, { x, y, unit }: Press): Spot {
    const { column, row } = spotOf(ship.bow);
    return {
      column: clamp(column + (event.clientX - x) / unit, SIDE - (isAcross ? ship.length : 1)),
      row: clamp(row + (event.clientY - y) / unit, SIDE - (isAcross ? 1 : ship.length)),
    };
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    const button = event.currentTarget as HTMLElement;
    const unit = button.offsetHeight;
    const part = clamp(Math.floor(event.offsetX / unit), ship.length - 1);
    const { pointerId: pointer, clientX: x, clientY: y } = event;
    press.current = { pointer, x, y, unit, part, isDrag: false };
    button.setPointerCapture(pointer);
  }

  function onPointerMove(event: PointerEvent): void {
    const start = press.current;
    if (start?.pointer !== event.pointerId) return;
    start.isDrag ||= Math.hypot(event.clientX - start.x, event.clientY - start.y) > TAP_SLACK;
    if (start.isDrag) setHeld(draggedTo(event, start));
  }

  async function onPointerUp(event: PointerEvent): Promise<void> {
    const start = press.current;
    if (start?.pointer !== event.pointerId) return;
    press.current = null;
    const move = { move_to: nearestSquare(draggedTo(event, start)) };
    await onChange(start.isDrag ? move : { turn_around: start.part });
    setHeld(null);
  }

  function onPointerCancel(): void {
    press.current = null;
    setHeld(null);
  }

  function onTouchMove(event: TouchEvent): void {
    // Chromium would take a quick drag for a fling, and then swallow the next tap to stop it.
    if (event.cancelable) event.preventDefault();
  }

  function onClick(event: MouseEvent): void {
    // A pointer's press has been dealt with. Only the click of a key or a screen reader has no count.
    if (event.detail === 0) onChange({ turn_around: Math.floor((ship.length - 1) / 2) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const slide = ARROWS[event.key];
    if (!slide || event.altKey || event.metaKey) return;
    event.preventDefault();
    onChange({ slide });
  }

  return (
    <>
      {target && (
        <div
          class={target === blocked ? "ship berth is-blocked" : "ship berth"}
          style={shipStyle({ ...ship, bow: target })}
        />
      )}
      <button
        type="button"
        class={held ? "ship movable is-held" : "ship movable"}
        style={shipStyle(ship, held ?? undefined)}
        aria-label={describeShip(ship)}
        aria-describedby={helpId}
        onTouchMove={onTouchMove}
        {...{ onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onClick, onKeyDown }}
      >
        <ShipShape length={ship.length} />
      </button>
    </>
  );
}
