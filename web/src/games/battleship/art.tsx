// Battleship's picture on the home page: a ship that is hit at the edge of the fog.

import type { JSX } from "preact";

export default function BattleshipArt(): JSX.Element {
  return (
    <svg viewBox="0 0 320 200" aria-hidden="true">
      <linearGradient id="battleship-art-fog" y2=".25">
        <stop offset=".5" stop-color="#dce9e9" stop-opacity="0" />
        <stop offset="1" stop-color="#dce9e9" stop-opacity=".9" />
      </linearGradient>
      <path d="M0 0h320v200H0z" fill="#1d7186" />
      <path
        d="M0 40h320M0 80h320M0 120h320M0 160h320M40 0v200M80 0v200M120 0v200M160 0v200M200 0v200M240 0v200M280 0v200"
        stroke="#fff"
        stroke-opacity=".2"
      />
      <g stroke="#14303b" stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round">
        <path d="M42 100q16-16 44-16h138q12 1 12 9v14q0 8-12 9H86q-28 0-44-16z" fill="#e6d9bb" />
        <path d="M82 97H66m16 6H66m44-6H96m14 6H96m112-6h18m-18 6h18" stroke-width="2.5" />
        <path
          d="m78 96 5-3h4a7 7 0 0 1 0 14h-4l-5-3zm28 0 5-3h4a7 7 0 0 1 0 14h-4l-5-3zm106 0-5-3h-4a7 7 0 0 0 0 14h4l5-3zm-83-1 6-5h52v20h-52l-6-5z"
          fill="#fbfaf5"
        />
        <path d="M148 96h5a4 4 0 0 1 0 8h-5a4 4 0 0 1 0-8z" fill="#f4bd5b" />
      </g>
      <path
        d="m180 76 5 13 13-7-5 14 12 5-13 4 5 14-13-7-5 13-5-14-12 6 6-13-13-5 14-4-6-13 12 7z"
        fill="#ff6a3d"
      />
      <circle cx="180" cy="100" r="8" fill="#ffd166" />
      <g stroke="#e9fbfc" stroke-linecap="round">
        <path d="M60 60h0m80 80h0M140 20h0M60 180h0" stroke-width="20" opacity=".2" />
        <path d="M60 60h0m80 80h0M140 20h0M60 180h0" stroke-width="8" />
      </g>
      <path d="M0 0h320v200H0z" fill="url(#battleship-art-fog)" />
      <path
        d="M260 49a11 11 0 1 0 .1 0m0-6v10m0 14v10m-17-17h10m14 0h10"
        fill="none"
        stroke="#0b3d49"
        stroke-width="3"
        stroke-linecap="round"
      />
    </svg>
  );
}
