// The board on which a puzzle is solved, with the pieces and the legend beside it.

import type { ComponentChildren, JSX } from "preact";
import type { LaserCatalogue } from "../../../engine/types.ts";
import { useTitle } from "../../../ui/title.ts";
import { Board, Carried } from "../board/Board.tsx";
import { Status } from "../board/Status.tsx";
import { Controls, Tray } from "../board/Tray.tsx";
import { useHands } from "../board/use-hands.ts";
import { Later } from "../Later.tsx";
import { Unsaved } from "../Unsaved.tsx";
import { Legend } from "./Legend.tsx";
import { Sparks } from "./Solved.tsx";
import type { Sitting } from "./sitting.ts";

interface Props {
  sitting: Sitting;
  catalogue: LaserCatalogue;
  head: JSX.Element;
  /** What takes the place of the pieces once the puzzle is solved. */
  solved: JSX.Element | undefined;
  /** What ends the column beside the board. */
  children: ComponentChildren;
}

export function Workbench({ sitting, catalogue, head, solved, children }: Props): JSX.Element {
  const { hands, dragging } = useHands(sitting);
  useTitle(sitting.opened.puzzle.title);
  return (
    <div class="laser-screen">
      {head}
      <div class="laser-stage">
        <Board hands={hands} dragging={dragging} />
        {solved && (
          <Later>
            <Sparks />
          </Later>
        )}
      </div>
      <div class="laser-side stack">
        <Unsaved />
        {solved ?? (
          <>
            <Later>
              <div class="laser-bench card stack">
                <Status hands={hands} dragging={dragging} />
                <Tray hands={hands} dragging={dragging} />
                <p class="laser-tip muted">
                  {sitting.attempt.pieces
                    ? "Tap your piece to turn it, or drag it to move it."
                    : "Drag a piece onto the board, or tap a square."}
                </p>
                <Controls hands={hands} />
              </div>
            </Later>
            <Later>
              <Legend sitting={sitting} catalogue={catalogue} />
            </Later>
          </>
        )}
        {children}
      </div>
      <Carried dragging={dragging} />
    </div>
  );
}
