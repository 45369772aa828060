// The line that counts the lit targets, or says why a change was refused.

import type { JSX } from "preact";
import type { Dragging } from "./dragging.ts";
import type { Hands } from "./hands.ts";

export function Status({ hands, dragging }: { hands: Hands; dragging: Dragging }): JSX.Element {
  const preview = dragging.preview.value;
  const refusal = hands.refusal.value;
  if (refusal && !preview) return <p class="laser-status is-refusal">{refusal}</p>;
  return <p class="laser-status">{(preview ?? hands.surface.scene).tally}</p>;
}
