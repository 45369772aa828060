// The phrases that players can say, in the engine's words.

import { useEffect, useState } from "preact/hooks";
import { desk } from "../engine/desk.ts";
import type { Answers, Phrase } from "../engine/types.ts";

export type Phrases = Answers["phrases"];

/** Gives the phrases. There are none until the engine has answered. */
export function usePhrases(): Phrases {
  const [phrases, setPhrases] = useState<Phrases>([]);
  useEffect(() => {
    desk.ask("phrases", null).then(setPhrases, () => setPhrases([]));
  }, []);
  return phrases;
}

export function textOf(phrase: Phrase, phrases: Phrases): string {
  return phrases.find(([known]) => known === phrase)?.[1] ?? "…";
}
