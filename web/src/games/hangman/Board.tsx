// What everybody sees of a leg: the drawing, the lives, the word, and how the first leg went.

import type { ComponentChildren, JSX } from "preact";
import type { FinishedLeg, HangmanPosition } from "../../engine/types.ts";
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

/** The word of a finished leg, with "_" for each letter that no guess found. */
function patternOf({ word, guesses }: FinishedLeg): string {
  const found = guesses.flatMap(({ positions }) => positions);
  return [...word].map((letter, at) => (found.includes(at) ? letter : "_")).join("");
}

export function Board({ position, firstLegVerb, children }: Props): JSX.Element {
  const { leg, legs, first_leg: first } = position;
  // The first word stays in sight until the second is hidden, since its last answer also starts the second leg.
  const ended = position.pattern === "" ? first : null;
  const pattern = ended ? patternOf(ended) : position.pattern;
  const { word, misses } = ended ?? position;
  const isFound = pattern !== "" && !pattern.includes("_");
  const shownLeg = ended ? 1 : leg;
  const wrongWords = misses.filter((miss) => miss.length > 1);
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
        <Drawing
          key={shownLeg}
          lives={ended ? 0 : position.lives}
          lost={misses.length}
          isFound={isFound}
        />
        <div class="tally">
          {ended ? (
            <p class="lives">The first word was {isFound ? "found" : "not found"}.</p>
          ) : (
            <Lives lives={position.lives} lost={misses.length} />
          )}
          {wrongWords.length > 0 && (
            <ul class="wrong-words plain-list" aria-label="Wrong words">
              {wrongWords.map((miss) => (
                <li key={miss}>{miss}</li>
              ))}
            </ul>
          )}
        </div>
      </div>
      <div class="word">
        {pattern !== "" && <Tiles key={shownLeg} pattern={pattern} word={word} />}
      </div>
      {children}
    </>
  );
}
