// The size of a proof for a friend, and the time that it took.

import type { ComponentChildren, JSX } from "preact";
import { counted } from "../../../ui/words.ts";

interface Props {
  text: string;
  /** What took the time, such as "Made in". */
  work: string;
  milliseconds: number;
  children?: ComponentChildren;
}

export function ProofFacts({ text, work, milliseconds, children }: Props): JSX.Element {
  return (
    <details>
      <summary>Size and time</summary>
      <div class="stack">
        <dl class="laser-facts">
          <dt>Proof</dt>
          <dd>A Bulletproof, in {counted(text.length, "character")}</dd>
          <dt>{work}</dt>
          <dd>{(milliseconds / 1000).toFixed(1)} s, in this browser</dd>
          <dt>Holds for</dt>
          <dd>This board, these pieces and this name, whatever the title</dd>
        </dl>
        {children}
      </div>
    </details>
  );
}
