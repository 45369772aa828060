// The hidden world's picture on the home page: a few rooms in a lantern's light.

import type { JSX } from "preact";

export default function WorldArt(): JSX.Element {
  return (
    <svg viewBox="0 0 320 200" aria-hidden="true">
      <radialGradient id="world-art-light">
        <stop stop-color="#ffd27a" stop-opacity=".85" />
        <stop offset="1" stop-color="#ffd27a" stop-opacity="0" />
      </radialGradient>
      <radialGradient id="world-art-fog" r=".62">
        <stop offset=".5" stop-color="#1b2a35" stop-opacity="0" />
        <stop offset="1" stop-color="#1b2a35" />
      </radialGradient>
      <path d="M0 0h320v200H0z" fill="#1b2a35" />
      <path d="M35 25h100v100H35zM85 125h50v50H85z" fill="#3f6b45" />
      <path d="M135 75h100v100H135z" fill="#2f6488" />
      <path d="M185 25h100v50H185zM235 75h50v50h-50z" fill="#8c4a30" />
      <g fill="none" stroke-linecap="round" stroke-linejoin="round">
        <path
          d="m52 108-3-6m3 6 3-6m47 56-3-6m3 6 3-6m11-104-3-6m3 6 3-6M145 160q4-5 8 0t8 0m36 0q4-5 8 0t8 0m-8-62q4-5 8 0t8 0M198 58l5-7 5 7m44 50 5-7 5 7"
          stroke="#fff"
          stroke-opacity=".35"
          stroke-width="2"
        />
        <path
          d="M85 25H35v100h50v50h150v-50h50M135 25v50h62m26 0h12v50M185 75V25h100v50M135 125v50M85 75v12m0 26v12"
          stroke="#e9e2cf"
          stroke-width="4"
        />
        <path d="M53 50a6 6 0 1 0 0 .1m0 0h18v7m-7-7v5" stroke="#c4f0a8" stroke-width="3.5" />
        <path d="M250 62V48a10 10 0 0 1 20 0v14z" fill="#ffe6a8" />
      </g>
      <path d="m210 65 10 17h-20z" fill="#ffab7d" />
      <path d="M0 0h320v200H0z" fill="url(#world-art-fog)" />
      <circle cx="160" cy="102" r="58" fill="url(#world-art-light)" />
      <path d="M147 118q0-14 5-18-4-10 5-15 10 4 7 15 4 5 4 18z" fill="#0b6470" stroke="#fff" />
      <circle cx="159" cy="95" r="4" fill="#ffe9c2" />
      <rect x="171" y="101" width="7" height="10" rx="2" fill="#fff6d8" />
    </svg>
  );
}
