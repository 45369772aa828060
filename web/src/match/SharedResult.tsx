// A challenge's result as it is shared. Its squares are drawn, since not every device has them in a font.

import type { JSX } from "preact";
import { Icon } from "../ui/Icon.tsx";

const RIGHT = "🟩";
const SQUARES = /[🟩⬛]/gu;

export function SharedResult({ text }: { text: string }): JSX.Element {
  const guesses = (text.match(SQUARES) ?? []).map((square) =>
    square === RIGHT ? "right" : "wrong",
  );
  return (
    <p class="shared-result">
      {text.replace(SQUARES, "").trimEnd()}
      {guesses.length > 0 && (
        <span class="shared-guesses" role="img" aria-label={`Guesses: ${guesses.join(", ")}`}>
          {guesses.map((guess, at) => (
            <span key={at} data-guess={guess}>
              <Icon name={guess === "right" ? "check" : "close"} />
            </span>
          ))}
        </span>
      )}
    </p>
  );
}
