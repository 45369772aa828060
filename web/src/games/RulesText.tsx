// A game's rules in the engine's own words, which the terminal shows too.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { desk } from "../engine/desk.ts";

export function RulesText({ of }: { of: "battleship_rules" | "hangman_rules" }): JSX.Element {
  const [text, setText] = useState("");
  useEffect(() => {
    desk
      .ask(of, null)
      .then(setText, (error: Error) => setText(`The rules cannot be shown: ${error.message}.`));
  }, [of]);
  return (
    <div class="stack">
      {text.split("\n").map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
    </div>
  );
}
