// The word as a row of tiles, each of which flips when its letter is found.

import type { JSX } from "preact";
import "./Tiles.css";

interface Props {
  /** The word with "_" for each letter that is not found. */
  pattern: string;
  /** The letters that the viewer knows besides, which are drawn faintly. */
  word: string | null;
}

function spoken({ pattern, word }: Props): string {
  const found = [...pattern].map((letter) => (letter === "_" ? "blank" : letter.toUpperCase()));
  const whole = word ? `The word is ${word.toUpperCase()}. ` : "";
  return `${whole}${pattern.length} letters: ${found.join(", ")}`;
}

export function Tiles(props: Props): JSX.Element {
  const { pattern, word } = props;
  return (
    <div class="tiles" role="img" aria-label={spoken(props)} style={{ "--count": pattern.length }}>
      {[...pattern].map((letter, at) => (
        <span key={at} class={letter === "_" ? "tile" : "tile is-found"} style={{ "--at": at }}>
          {letter === "_" ? word?.[at] : letter}
        </span>
      ))}
    </div>
  );
}
