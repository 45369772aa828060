// What moves on the map. Each figure is an element of its own, so that gliding repaints nothing.

import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Coordinates, KnownRoom } from "../../engine/types.ts";
import { idOf, middle } from "./grid.ts";
import { ExplorerMark, RivalMark, Swatch } from "./marks.tsx";
import type { Rival } from "./rivals.ts";
import { cornerOf } from "./signs.tsx";
import "./figures.css";

/** The most rooms that come out of the fog at once. A replay can jump past many. */
const MOST_UNVEILED = 4;

interface FigureProps {
  at: Coordinates;
  children: ComponentChildren;
}

function Figure({ at, children }: FigureProps): JSX.Element {
  const { x, y } = middle(at);
  return (
    <div class="world-figure" style={{ translate: `${x}px ${y}px` }}>
      {children}
    </div>
  );
}

/** The light of the player's lantern, which flickers while a step is under way. */
export function Light({ at, isWalking }: { at: Coordinates; isWalking: boolean }): JSX.Element {
  return (
    <Figure at={at}>
      <div class="world-light" data-walking={isWalking || undefined} />
    </Figure>
  );
}

export function Explorer({ at }: { at: Coordinates }): JSX.Element {
  return (
    <Figure at={at}>
      <Swatch>
        <ExplorerMark />
      </Swatch>
    </Figure>
  );
}

/** Somebody else. Each number keeps to a corner of its own, so that all in one room are seen. */
export function Other({ at, number }: { at: Coordinates; number: number | "?" }): JSX.Element {
  return (
    <Figure at={cornerOf(at, number === "?" ? 1 : number, 0.22)}>
      <Swatch>
        <RivalMark number={number} />
      </Swatch>
    </Figure>
  );
}

/** The rivals whose places are known. */
export function Others({ rivals }: { rivals: Rival[] }): JSX.Element {
  return (
    <>
      {rivals.map(
        ({ position, number }) => position && <Other key={number} at={position} number={number} />,
      )}
    </>
  );
}

/** Fog that lifts from each room as it becomes certain. */
export function Veils({ rooms }: { rooms: readonly KnownRoom[] }): JSX.Element {
  const certain = rooms.filter((room) => room.is_certain).map((room) => room.position);
  const before = useRef<Set<string> | null>(null);
  const lifting = useRef<Coordinates[]>([]);
  const fresh = certain.filter((at) => before.current && !before.current.has(idOf(at)));
  const now = new Set(certain.map(idOf));
  const older = lifting.current.filter((at) => now.has(idOf(at)));
  lifting.current = [...older, ...fresh].slice(-MOST_UNVEILED);
  before.current = now;
  return (
    <>
      {lifting.current.map((at) => (
        <Figure key={idOf(at)} at={at}>
          <div class="world-veil" />
        </Figure>
      ))}
    </>
  );
}
