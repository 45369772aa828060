// The things that stand on the map. Each is drawn around the origin.
// A biome has one shape for its key and its locks, so that colour is never the only sign.

import type { ComponentChildren, JSX } from "preact";
import type { BiomeName } from "../../engine/types.ts";
import "./marks.css";

export const BIOMES: readonly BiomeName[] = ["moss", "ember", "tide"];

const SHAPES: Record<BiomeName, string> = {
  moss: "M-8-8h16v16h-16z",
  ember: "M0-12 11 7.5h-22z",
  tide: "M0-9a9 9 0 1 0 .01 0z",
};

/** The same shapes, as the heads of keys. */
const BOWS: Record<BiomeName, string> = {
  moss: "M-5.5-13h11v11h-11z",
  ember: "M0-14 7.5-2h-15z",
  tide: "M0-14a6 6 0 1 0 .01 0z",
};

/** A sparkle that marks a shrine as yet to be seen, relative to its middle. */
export const SPARKLE = "m0-10q1.5 8.5 10 10-8.5 1.5-10 10-1.5-8.5-10-10 8.5-1.5 10-10z";
/** The outline of a shrine, relative to its middle. */
export const SHRINE = "m-8-19h16l11 11v16l-11 11h-16l-11-11v-16z";
/** A pair of boot prints, relative to its middle. */
export const FOOTPRINTS =
  "m-5-2a3 4.5 0 1 0-.01 0zm0 1.5a2 2.2 0 1 0 .01 0zm9 5a3 4.5 0 1 0-.01 0zm0 1.5a2 2.2 0 1 0 .01 0z";

export function KeyMark({ biome }: { biome: BiomeName }): JSX.Element {
  const outline = `${BOWS[biome]}M0-2v16h6M0 8h4.5`;
  return (
    <g class={`world-key world-${biome}`}>
      <path class="world-key-rim" d={outline} />
      <path d={outline} />
    </g>
  );
}

/** A lock is solid until its key is held, and then small and hollow. */
export function LockMark({ biome, isOpen }: { biome: BiomeName; isOpen: boolean }): JSX.Element {
  return (
    <g class={`world-lock world-${biome}`} data-open={isOpen || undefined}>
      <path d={SHAPES[biome]} transform={isOpen ? "scale(.62)" : undefined} />
      {!isOpen && <path class="world-keyhole" d="M-2 5-1 .7a2.6 2.6 0 1 1 2 0L2 5z" />}
    </g>
  );
}

/** A shrine that is yet to be seen, with the shape of its key if the biome is known. */
export function UnseenShrineMark({ biome }: { biome?: BiomeName }): JSX.Element {
  return (
    <g class={biome ? `world-hint world-${biome}` : "world-shrines"}>
      <path d={`M0 0${SHRINE}`} />
      {biome ? (
        <path class="world-hint-shape" d={SHAPES[biome]} transform="scale(.75)" />
      ) : (
        <path class="world-sparkle" d={`M0 0${SPARKLE}`} />
      )}
    </g>
  );
}

export function ExitMark(): JSX.Element {
  return (
    <g class="world-exit">
      <path d="M-12 14V-3a12 12 0 0 1 24 0v17z" />
      <path class="world-exit-steps" d="M-11 13V9h6V3.5h6V-2h6v-5l4 3v17z" />
    </g>
  );
}

export function ExplorerMark(): JSX.Element {
  return (
    <g class="world-explorer">
      <ellipse class="world-shadow" cy="15" rx="12" ry="3.5" />
      <path class="world-cloak" d="M-11 15q0-14 5-18-4-10 5-15 10 4 7 15 4 5 4 18z" />
      <ellipse class="world-face" cx="1" cy="-8" rx="3.6" ry="4" />
      <path class="world-handle" d="m4 2 10-4v3" />
      <rect class="world-flame" x="10" y="1" width="8" height="10" rx="2.5" />
    </g>
  );
}

/** Another explorer, with the number that its name has beside the map. */
export function RivalMark({ number }: { number: number | "?" }): JSX.Element {
  return (
    <g class="world-rival" data-number={number}>
      <path d="M0 13C-4 9-10 5-10-2a10 10 0 0 1 20 0C10 5 4 9 0 13z" />
      <text y="2.5">{number}</text>
    </g>
  );
}

/** Shows a mark outside the map, as decoration beside its name. */
export function Swatch({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <svg class="world-swatch" viewBox="-21 -21 42 42" aria-hidden="true">
      {children}
    </svg>
  );
}
