// A ship seen from above, with its bow to the left. A square is 40 units wide.

import type { JSX } from "preact";
import "./ShipShape.css";

function Hull({ length }: { length: number }): JSX.Element {
  const stern = length * 40 - 4;
  return (
    <>
      <path
        class="hull"
        d={`M2 20C12 10 26 6 44 6H${stern - 10}q10 1 10 8v12q0 7-10 8H44C26 34 12 30 2 20z`}
      />
      <path
        class="deck"
        d={`M9 20C18 13 29 9.5 45 9.5H${stern - 11}q7.5 1 7.5 5v11q0 4-7.5 5H45C29 30.5 18 27 9 20z`}
      />
    </>
  );
}

function Turret({ x, facesAft }: { x: number; facesAft?: boolean }): JSX.Element {
  return (
    <g transform={`translate(${x} 20) scale(${facesAft ? -1 : 1} 1)`}>
      <path class="gun" d="M-4-2h-10M-4 2h-10" />
      <path class="house" d="M-6-3.5-2-6h4a6 6 0 0 1 0 12h-4l-4-2.5z" />
    </g>
  );
}

function Bridge({ x, width }: { x: number; width: number }): JSX.Element {
  return (
    <g transform={`translate(${x} 20)`}>
      <path class="house" d={`M0-4 5-8H${width}V8H5L0 4z`} />
      <path class="glass" d="M7.5-4.5 4.5-2v4l3 2.5" />
    </g>
  );
}

function Funnel({ x }: { x: number }): JSX.Element {
  return <rect class="funnel" x={x} y="16.5" width="9" height="7" rx="3.5" />;
}

/** The ships by length. Each is made once, so that Preact skips it when a grid is drawn again. */
const SHAPES: JSX.Element[] = [
  <>
    <path class="hull" d="M3 20C8 13 15 10 23 10h10q3 0 3 4v12q0 4-3 4H23C15 30 8 27 3 20z" />
    <path class="house" d="m15 17 4-3h11v12H19l-4-3z" />
    <path class="glass" d="m21 16.5-2 2v3l2 2" />
  </>,
  <>
    <path class="hull" d="m64 20 7-9h4v18h-4zM19 7h6v26h-6z" />
    <path
      class="hull"
      d="M4 20c0-7 8-9.5 18-9.5h24c12 0 22 5 31 9.5-9 4.5-19 9.5-31 9.5H22C12 29.5 4 27 4 20z"
    />
    <path class="deck" d="M9 20c0-3 6-4.5 13-4.5h24l22 4.5-22 4.5H22C15 24.5 9 23 9 20z" />
    <rect class="house" x="25" y="14.5" width="21" height="11" rx="5.5" />
    <circle class="funnel" cx="32" cy="20" r="2.5" />
    <path class="gun" d="M38 20h3m11 0h.1m5 0h.1" />
  </>,
  <>
    <Hull length={3} />
    <Turret x={33} />
    <Bridge x={45} width={32} />
    <Funnel x={62} />
    <Turret x={92} facesAft />
  </>,
  <>
    <Hull length={4} />
    <Turret x={32} />
    <Turret x={54} />
    <Bridge x={65} width={46} />
    <Funnel x={82} />
    <Funnel x={97} />
    <Turret x={128} facesAft />
  </>,
  <>
    <Hull length={5} />
    <path class="runway" d="M14 12 46 9l10-4.5h118L182 8h13v24h-20l-6 3.5H60L48 31l-34-3z" />
    <path class="paint" d="M22 20h166" stroke-dasharray="9 6" />
    <path class="paint" d="M60 8.5h48M70 31.5h94" />
    {[72, 96, 162].map((x) => (
      <path key={x} class="plane" d={`M${x} 20l5-1.5 5-6h2l-1 6h3l2-2v7l-2-2h-3l1 6h-2l-5-6z`} />
    ))}
    <rect class="house" x="118" y="4" width="34" height="11" rx="2.5" />
    <path class="glass" d="M123 7.5v4" />
    <rect class="funnel" x="135" y="7" width="10" height="5" rx="2.5" />
  </>,
];

export function ShipShape({ length }: { length: number }): JSX.Element {
  return (
    <svg class="ship-shape" viewBox={`0 0 ${length * 40} 40`} aria-hidden="true">
      {SHAPES[length - 1]}
    </svg>
  );
}
