// The pieces that can be put on the board, and the buttons that act on those that are on it.

import type { JSX } from "preact";
import { Icon, type IconName } from "../../../ui/Icon.tsx";
import type { Dragging } from "./dragging.ts";
import type { Hands } from "./hands.ts";
import { PieceTile } from "./PieceArt.tsx";
import "./Tray.css";

export function Tray({ hands, dragging }: { hands: Hands; dragging: Dragging }): JSX.Element {
  return (
    <fieldset class="laser-tray" aria-label="Pieces">
      {hands.surface.supplies.map(({ tool, name, count }, at) => (
        <button
          key={name}
          type="button"
          aria-label={count === undefined ? name : `${name}, ${count} left`}
          aria-pressed={at === hands.chosen.value && count !== 0}
          aria-disabled={count === 0}
          onPointerDown={(press) => count !== 0 && dragging.pickUp(press, { tool })}
          onTouchMove={dragging.claimTouch}
          onClick={(click) => dragging.isTap(click) && hands.choose(at)}
        >
          <PieceTile {...tool} />
          {count !== undefined && <span class="laser-count">{count}</span>}
          <span>{name}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function Controls({ hands }: { hands: Hands }): JSX.Element {
  const { scene, canUndo } = hands.surface;
  const piece = hands.square(hands.cursor.value)?.piece;
  const isLoose = piece?.is_loose === true;
  const canTurn = isLoose && piece.facing !== null;
  const hasPieces = scene.squares.some((square) => square.piece?.is_loose);
  return (
    <fieldset class="laser-controls" aria-label="Changes">
      <Control
        icon="rotate"
        label="Turn left"
        isMirrored
        isOn={canTurn}
        act={() => hands.turn(7)}
      />
      <Control icon="rotate" label="Turn right" isOn={canTurn} act={() => hands.turn(1)} />
      <Control icon="close" label="Take off" isOn={isLoose} act={() => hands.remove()} />
      <Control icon="undo" label="Undo" isOn={canUndo} act={() => hands.undo()} />
      <Control
        icon="trash"
        label="Reset"
        isOn={hasPieces}
        act={() => hands.change({ change: "reset" })}
      />
    </fieldset>
  );
}

interface ControlProps {
  icon: IconName;
  isMirrored?: boolean;
  label: string;
  /** Whether there is anything to act on. The button keeps the focus either way. */
  isOn: boolean;
  act(): void;
}

function Control({ icon, isMirrored, label, isOn, act }: ControlProps): JSX.Element {
  return (
    <button
      type="button"
      class={isMirrored ? "is-mirrored" : undefined}
      aria-disabled={!isOn}
      onClick={() => isOn && act()}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
}
