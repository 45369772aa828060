// What everybody sees of a leg: the drawing, the lives, the word, and how the first leg went.

import type { ComponentChildren, JSX } from "preact";
import type { HangmanPosition } from "../../engine/types.ts";
import { Drawing } from "./Drawing.tsx";
import { Tiles } from "./Tiles.tsx";
import { livesLeft, wrongGuesses } from "./words.ts";

interface Props {
  position: HangmanPosition;
  /** How the sentence about the first leg's word goes on, such as "took you". */
  firstLegVerb: string;
  /** The controls. */
  children: ComponentChildren;
}

function Lives({ lives, lost }: { lives: number; lost: number }): JSX.Element {
  return (
    <p class={lives <= 1 ? "lives is-low" : "lives"}>
      <span class="lifebuoys">
        {Array.from({ length: lives + lost }, (_, at) => (
          <svg
            key={at}
            class={at < lives ? undefined : "is-lost"}
            viewBox="0 0 20 20"
            aria-hidden="true"
          >
            <circle cx="10" cy="10" r="6.5" />
            <circle cx="10" cy="10" r="6.5" pathLength={8} />
          </svg>
        ))}
      </span>
      {livesLeft(lives)}
    </p>
  );
}

export function Board({ position, firstLegVerb, children }: Props): JSX.Element {
  const { pattern, word, lives, misses, leg, legs, first_leg: first } = position;
  const wrongWords = misses.filter((miss) => miss.length > 1);
  const isFound = pattern !== "" && !pattern.includes("_");
  return (
    <>
      {legs > 1 && (
        <p class="standing small">
          <b>
            Word {leg} of {legs}.
          </b>{" "}
          {first
            ? `${first.word.toUpperCase()} ${firstLegVerb} ${wrongGuesses(first.misses.length)}.`
            : "Fewer wrong guesses win."}
        </p>
      )}
      <div class="scene">
        <Drawing key={leg} lives={lives} lost={misses.length} isFound={isFound} />
        <div class="tally">
          <Lives lives={lives} lost={misses.length} />
          {wrongWords.length > 0 && (
            <ul class="wrong-words plain-list" aria-label="Wrong words">
              {wrongWords.map((miss) => (
                <li key={miss}>{miss}</li>
              ))}
            </ul>
          )}
        </div>
      </div>
      {pattern !== "" && <Tiles key={leg} pattern={pattern} word={word} />}
      {children}
    </>
  );
}
