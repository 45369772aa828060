// A board that can be played on: its picture, and over that a grid of squares for fingers, keys and screen readers.

import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { LaserScene, LaserSquare } from "../../../engine/types.ts";
import { Later } from "../Later.tsx";
import type { Dragging } from "./dragging.ts";
import type { Hands } from "./hands.ts";
import { obey } from "./keys.ts";
import { Picture } from "./Picture.tsx";
import { PieceTile } from "./PieceArt.tsx";
import "./Board.css";

interface Props {
  hands: Hands;
  dragging: Dragging;
}

export function Board({ hands, dragging }: Props): JSX.Element {
  const { scene, isFrozen } = hands.surface;
  return (
    <Frame scene={scene} isSolved={isFrozen}>
      <Later>
        <LivePicture hands={hands} dragging={dragging} />
      </Later>
      <Later>
        <Squares hands={hands} dragging={dragging} />
      </Later>
    </Frame>
  );
}

interface FrameProps {
  scene: LaserScene;
  isSolved?: boolean;
  children: ComponentChildren;
}

/** The rim around a board, which is as large as fits. */
export function Frame({ scene, isSolved, children }: FrameProps): JSX.Element {
  const size = { "--columns": `${scene.width}`, "--rows": `${scene.height}` };
  return (
    <div class={isSolved ? "laser-frame is-solved" : "laser-frame"} style={size}>
      <div class="laser-field">{children}</div>
    </div>
  );
}

function LivePicture({ hands, dragging }: Props): JSX.Element {
  return <Picture scene={dragging.preview.value ?? hands.surface.scene} />;
}

function Squares({ hands, dragging }: Props): JSX.Element {
  const { squares, width, height } = hands.surface.scene;
  const cursor = hands.square(hands.cursor.value)?.name ?? "A1";
  const over = dragging.over.value;
  const rows = Array.from({ length: height }, (_, row) =>
    squares.slice(row * width, (row + 1) * width),
  );

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    if (!obey(event, hands)) return;
    event.preventDefault();
    event.currentTarget
      .querySelector<HTMLElement>(`[data-square="${hands.cursor.value}"]`)
      ?.focus();
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table is what a grid is made from.
    <table class="laser-squares" role="grid" aria-label="Board" onKeyDown={onKeyDown}>
      <tbody>
        {rows.map((row) => (
          <tr key={row[0]?.name}>
            {row.map((square) => (
              <Square
                key={square.name}
                square={square}
                isCursor={square.name === cursor}
                isOver={square.name === over}
                hands={hands}
                dragging={dragging}
              />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface SquareProps extends Props {
  square: LaserSquare;
  isCursor: boolean;
  isOver: boolean;
}

function Square({ square, isCursor, isOver, hands, dragging }: SquareProps): JSX.Element {
  const { name, words } = square;
  const holds = square.piece ? (square.piece.is_loose ? "loose" : "fixed") : "nothing";

  return useMemo(() => {
    function pickUp(press: PointerEvent): void {
      const piece = hands.square(name)?.piece;
      if (!piece?.is_loose) return;
      const { kind, colour, facing } = piece;
      dragging.pickUp(press, { tool: { kind, colour }, facing, from: name });
    }

    /** A right click takes a piece off. A long touch does not, since a drag can start with one. */
    function onContextMenu(event: MouseEvent): void {
      if (holds !== "loose") return;
      event.preventDefault();
      if (event.button === 2) hands.change({ change: "remove", square: name });
    }

    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the grid takes the keys for all of its squares.
      <td
        aria-label={words}
        tabIndex={isCursor ? 0 : -1}
        class={isOver ? "is-over" : undefined}
        data-square={name}
        data-holds={holds}
        onFocus={() => {
          hands.cursor.value = name;
        }}
        onPointerDown={pickUp}
        onTouchMove={holds === "loose" ? dragging.claimTouch : undefined}
        onClick={(click) => dragging.isTap(click) && hands.tap(name)}
        onContextMenu={onContextMenu}
      />
    );
  }, [name, words, holds, isCursor, isOver, hands, dragging]);
}

/** The piece that is being carried. It floats above a finger, which would hide it. */
export function Carried({ dragging }: { dragging: Dragging }): JSX.Element | null {
  const carried = dragging.carried.value;
  if (!carried) return null;
  const { tool, facing, x, y, isByTouch } = carried;
  // Over a square, the board itself shows the piece.
  const isShownByBoard = !isByTouch && dragging.over.value && dragging.preview.value;
  const style = {
    translate: `${x}px ${y - (isByTouch ? 56 : 0)}px`,
    opacity: isShownByBoard ? 0 : 1,
  };
  return (
    <div class="laser-carried" style={style}>
      <PieceTile {...tool} facing={facing} />
    </div>
  );
}
