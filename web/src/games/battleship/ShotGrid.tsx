// The hundred squares of a grid, for the pointer, the keyboard and a screen reader.

import { Component, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { SquareMark } from "../../engine/types.ts";
import { ARROWS, COLUMNS, clamp, SIDE, type Spot, spotOf, squareAt } from "./squares.ts";
import "./ShotGrid.css";

/** A square's mark, or that the player's next shot will go there. */
export type Look = SquareMark | "next";

const SPOKEN: Record<Look, string> = {
  water: "open",
  ship: "ship",
  pending: "shot on its way",
  next: "next shot",
  miss: "miss",
  hit: "hit",
  wreck: "sunk",
};

const SIGHT = <path d="M20 10a10 10 0 1 0 .01 0M20 5v9m0 12v9M5 20h9m12 0h9" />;

const SIGNS: Partial<Record<Look, JSX.Element>> = {
  pending: SIGHT,
  next: SIGHT,
  miss: (
    <>
      <circle cx="20" cy="20" r="3.5" />
      <circle cx="20" cy="20" r="9" class="ripple" />
    </>
  ),
  hit: (
    <>
      <path d="m20 4 3.5 8.5L32 8l-3.5 9 8.5 3.5-9 3 3.5 9-8.5-4.5-3.5 8.5-3-9L8 31.5l4-8.5-8.5-3.5 9-3L9 8l8 4.5z" />
      <circle cx="20" cy="20" r="5" />
    </>
  ),
  wreck: <path d="m14.5 14.5 11 11m0-11-11 11" />,
};

interface CellProps {
  square: string;
  look: Look;
  isLastShot: boolean;
  isCursor: boolean;
}

/** A square. It is drawn again only when it changes, since a shot changes two or three of a hundred. */
class Cell extends Component<CellProps> {
  override shouldComponentUpdate(next: CellProps): boolean {
    const { look, isLastShot, isCursor } = this.props;
    return look !== next.look || isLastShot !== next.isLastShot || isCursor !== next.isCursor;
  }

  render({ square, look, isLastShot, isCursor }: CellProps): JSX.Element {
    return (
      <td
        class={`is-${look}${isLastShot ? " is-last" : ""}`}
        data-square={square}
        tabIndex={isCursor ? 0 : -1}
        aria-label={`${square}, ${SPOKEN[look]}${isLastShot ? ", last shot" : ""}`}
      >
        {SIGNS[look] && (
          <svg key={look} viewBox="0 0 40 40" aria-hidden="true">
            {SIGNS[look]}
          </svg>
        )}
      </td>
    );
  }
}

/** Where a key takes the cursor. A letter picks its column and a digit its row, with 0 for the tenth. */
function moved({ column, row }: Spot, key: string): Spot | null {
  const step = ARROWS[key];
  const last = SIDE - 1;
  if (step)
    return { column: clamp(column + step.columns, last), row: clamp(row + step.rows, last) };
  if (key === "Home" || key === "End") return { column: key === "Home" ? 0 : last, row };
  if (key === "PageUp" || key === "PageDown") return { column, row: key === "PageUp" ? 0 : last };
  if (/^\d$/.test(key)) return { column, row: (Number(key) + last) % SIDE };
  const named = COLUMNS.indexOf(key.toUpperCase());
  return named < 0 ? null : { column: named, row };
}

function squareOf(event: Event): string | undefined {
  return (event.target as Element).closest("td")?.dataset.square;
}

interface Props {
  label: string;
  rows: Look[][];
  lastShot: string | undefined;
  /** Takes the square that was pressed. Without it, the grid can only be read. */
  onPress?(square: string): void;
}

export function ShotGrid({ label, rows, lastShot, onPress }: Props): JSX.Element {
  const [cursor, setCursor] = useState("E5");

  function onClick(event: MouseEvent): void {
    const square = squareOf(event);
    if (square) onPress?.(square);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const square = squareOf(event);
    if (!square || event.ctrlKey || event.metaKey || event.altKey) return;
    const spot = moved(spotOf(square), event.key);
    const isPress = event.key === "Enter" || event.key === " ";
    if (spot || isPress) event.preventDefault();
    if (spot) (event.currentTarget as HTMLTableElement).rows[spot.row]?.cells[spot.column]?.focus();
    else if (isPress && !event.repeat) onPress?.(square);
  }

  return (
    <table
      class="shot-grid"
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA builds its grid on a table.
      role="grid"
      aria-label={label}
      aria-readonly={!onPress}
      onClick={onClick}
      onKeyDown={onKeyDown}
      onFocusIn={(event) => setCursor(squareOf(event) ?? cursor)}
    >
      <tbody>
        {rows.map((looks, row) => (
          <tr key={row}>
            {looks.map((look, column) => {
              const square = squareAt({ column, row });
              const state = { look, isLastShot: square === lastShot, isCursor: square === cursor };
              return <Cell key={square} square={square} {...state} />;
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
