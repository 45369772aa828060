// The picture on the home card: white light, bent by a mirror and parted by a prism.

import type { JSX } from "preact";

const BEAMS = [
  ["#ffffff", "M44 152H116V84H184"],
  ["#ff6b62", "M184 84H276"],
  ["#4fe08a", "M184 84L232 36"],
  ["#62a8ff", "M184 84L252 152"],
] as const;
const TARGETS = [
  ["#ff6b62", 276, 84],
  ["#4fe08a", 232, 36],
  ["#62a8ff", 252, 152],
] as const;

export default function LasersArt(): JSX.Element {
  return (
    <svg viewBox="0 0 320 200" aria-hidden="true" fill="none" stroke-linecap="round">
      <path fill="#111c26" d="M0 0h320v200H0z" />
      <path
        d="M14 16h300M14 50h300M14 84h300M14 118h300M14 152h300M14 186h300"
        stroke="#3a4d5c"
        stroke-width="2.5"
        stroke-dasharray="0 34"
      />
      {BEAMS.map(([colour, path]) => (
        <g key={colour} stroke={colour} stroke-linejoin="round">
          <path d={path} stroke-width="14" opacity=".1" />
          <path d={path} stroke-width="7" opacity=".22" />
          <path d={path} stroke-width="2.5" />
        </g>
      ))}
      {TARGETS.map(([colour, x, y]) => (
        <g key={colour} fill={colour}>
          <circle cx={x} cy={y} r="21" opacity=".16" />
          <circle cx={x} cy={y} r="13" fill="#111c26" stroke={colour} stroke-width="2.5" />
          <circle cx={x} cy={y} r="7.5" />
        </g>
      ))}
      <path d="M24 139h18l12 8v10l-12 8H24z" fill="#2c3e4c" stroke="#e8eef0" stroke-width="2" />
      <path d="M106 168l26-26M100 94l26-26" stroke="#5b7284" stroke-width="7" />
      <path d="M103 165l26-26M103 97l26-26" stroke="#e8f6ff" stroke-width="3.5" />
      <path d="M168 84l27-17v34z" fill="#35566b" stroke="#cdeeff" stroke-width="2" />
    </svg>
  );
}
