// A square of sea with its letters and numbers, on which ships and shots are drawn.

import type { ComponentChildren, JSX } from "preact";
import { COLUMNS } from "./squares.ts";
import "./Sea.css";

const LABELS = (
  <>
    <div class="sea-letters" aria-hidden="true">
      {COLUMNS.map((letter) => (
        <span key={letter}>{letter}</span>
      ))}
    </div>
    <div class="sea-numbers" aria-hidden="true">
      {COLUMNS.map((letter, row) => (
        <span key={letter}>{row + 1}</span>
      ))}
    </div>
  </>
);

export function Sea({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="chart">
      {LABELS}
      <div class="sea">{children}</div>
    </div>
  );
}
