// A pier with its gallows, on which a sailor is drawn stroke by stroke as lives are lost.

import type { JSX } from "preact";
import "./Drawing.css";

/** The head, the body, two arms and two legs. */
const STROKES = [
  "M150 56a16 16 0 1 0 .1 0",
  "M150 88q1 22 0 42",
  "M150 98q-13 8-20 24",
  "M150 98q13 8 20 24",
  "M150 130q-9 12-13 31h-6",
  "M150 130q9 12 13 31h6",
];

const PIER = (
  <>
    <circle class="halo" cx="130" cy="112" r="106" />
    <path class="cloud" d="M186 58h50m-36 12h52M-4 96h44m-30 12h38m148 30h46" />
    <path class="piles" d="M42 190v30m58-30v30m58-30v30m58-30v30" />
    <path
      class="water"
      d="M6 215q10-7 20 0t20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0 20 0M58 229q10-7 20 0t20 0m50 0q10-7 20 0t20 0"
    />
    <path class="timber" d="M24 188h210M70 188V24M48 24h112M70 58l34-34" />
    <circle class="glow" cx="50" cy="52" r="17" />
    <path class="lamp" d="M50 28v12m-5 4 5-4 5 4 2 16H43zm0 0h10" />
  </>
);

const CAP = <path class="cap" d="M134 63l-3-9q8-1 10-5 9-5 18 0 2 4 10 5l-3 9q-16-6-32 0z" />;

/** The sailor who has got away, standing on the pier. */
const FREED = (
  <g class="freed">
    <g transform="translate(38 22)">
      <path
        class="ink"
        d={`${STROKES[0]}${STROKES[1]}M150 102q-16-3-26-20m26 20q16-3 26-20${STROKES[4]}${STROKES[5]}`}
      />
      <path class="ink face" d="M144 71h.1M156 71h.1M143.5 77.5q6.5 6 13 0" />
      {CAP}
    </g>
  </g>
);

interface Props {
  lives: number;
  lost: number;
  isFound: boolean;
}

export function Drawing({ lives, lost, isFound }: Props): JSX.Element {
  // A second leg can start with fewer lives. Each then costs more strokes, and the last ends the drawing.
  const drawn = Math.floor((STROKES.length * lost) / (lives + lost));
  const face =
    lives === 0 ? "m142 69 4 4m0-4-4 4m12-4 4 4m0-4-4 4m-9 7h10" : "M144 71h.1M156 71h.1";
  const mouth = lives > 2 ? "M146 79h8" : "M145 81q5-5 10 0";
  return (
    <svg class="drawing" viewBox="-10 0 280 236" aria-hidden="true">
      {PIER}
      <path class="rope" d="M150 28v27" />
      {isFound ? (
        FREED
      ) : (
        <g class={lives === 0 ? "sailor is-hanged" : "sailor"}>
          <path class="outline" d={STROKES.slice(drawn).join("")} />
          {STROKES.slice(0, drawn).map((stroke) => (
            <path key={stroke} class="ink stroke" d={stroke} pathLength={1} />
          ))}
          {drawn > 0 && (
            <g class="details">
              <path class="ink face" d={lives === 0 ? face : face + mouth} />
              {CAP}
            </g>
          )}
        </g>
      )}
    </svg>
  );
}
