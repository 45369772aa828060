// A bubble with what a player has just said. The list of remarks may be out of sight.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Remark } from "../engine/types.ts";
import { textOf, usePhrases } from "./phrases.ts";

const SHOWN_MS = 5000;

export function Speech({ remarks, seat }: { remarks: Remark[]; seat: number }): JSX.Element | null {
  const phrases = usePhrases();
  const said = remarks.flatMap((remark) =>
    remark.seat === seat && remark.kind === "said" ? [remark.phrase] : [],
  );
  const [heard, setHeard] = useState(said.length);

  useEffect(() => {
    const timer = setTimeout(() => setHeard(said.length), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [said.length]);

  const phrase = said.slice(heard).at(-1);
  if (!phrase) return null;
  // The list of remarks reads it out.
  return (
    <span class="speech" aria-hidden="true">
      {textOf(phrase, phrases)}
    </span>
  );
}
