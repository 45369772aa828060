// Hangman's picture on the home page: a half-drawn sailor on a pier, and a half-found word.

import type { JSX } from "preact";

export default function HangmanArt(): JSX.Element {
  return (
    <svg viewBox="0 0 320 200" aria-hidden="true">
      <path d="M0 0h320v200H0z" fill="#f3dfb2" />
      <circle cx="236" cy="62" r="34" fill="#fbf1d8" />
      <path d="M0 168q20-8 40 0t40 0 40 0 40 0 40 0 40 0 40 0 40 0v32H0z" fill="#5fa3a8" />
      <g
        fill="none"
        stroke="#17232b"
        stroke-width="4"
        stroke-linecap="round"
        stroke-linejoin="round"
      >
        <path
          d="M14 152h104m-90 0v30m76-30v30M42 152V28h58M42 54l26-26"
          stroke="#6b4a2b"
          stroke-width="6"
        />
        <path d="M94 31v19m0 0a12 12 0 1 0 .1 0m0 24v32m0-24-14 16" />
        <path
          d="m94 82 14 16m-14 8-12 22m12-22 12 22"
          stroke-dasharray="0 7"
          stroke-width="3"
          opacity=".4"
        />
        <g stroke="none">
          <path d="M138 84h38v48h-38zm43 0h38v48h-38zm86 0h38v48h-38z" fill="#0b6470" />
          <path d="M224 84h38v48h-38z" fill="#fffdf8" />
        </g>
        <path
          d="M150 108h8a5.5 5.5 0 0 0 0-11h-8v23h9a6 6 0 0 0 0-12m41-11a10 11.5 0 1 0 .1 0m77 0h18m-9 0v23"
          stroke="#fff"
        />
        <path d="M234 122h18" stroke="#b9a77c" />
      </g>
    </svg>
  );
}
