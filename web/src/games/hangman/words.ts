// What the match page says about a match of hangman.

import type { AnsweredGuess, HangmanChoice, HangmanView } from "../../engine/types.ts";
import { counted, listed } from "../../ui/words.ts";
import type { Proved, SeatProps } from "../contract.ts";
import { isCatchingUp } from "../outbox.ts";

export type Props = SeatProps<HangmanView, HangmanChoice>;

export function livesLeft(lives: number): string {
  return lives === 1 ? "1 life left" : `${lives === 0 ? "No" : lives} lives left`;
}

export function wrongGuesses(count: number): string {
  return count === 1 ? "1 wrong guess" : `${count === 0 ? "no" : count} wrong guesses`;
}

export function prompt({ view, choices, snapshot }: Props): string {
  if (isCatchingUp(snapshot) && view.pending === null) return "Waiting for the connection…";
  const guess = view.pending?.toUpperCase();
  if (view.role === "setter") {
    if (view.length === null) return choices ? "Choose a word to hide." : "Hiding your word…";
    return guess ? `Your opponent tries ${guess}…` : "Your opponent is guessing…";
  }
  if (view.length === null) return "Your opponent is choosing a word…";
  return guess ? `You try ${guess}…` : "Guess a letter.";
}

/** What an answer says, as the end of a sentence. `word` is what that sentence calls the word. */
function finding({ guess, positions }: AnsweredGuess, word: string): string {
  const tried = guess.toUpperCase();
  if (guess.length > 1) return `${tried} is ${positions.length > 0 ? "" : "not "}${word}`;
  if (positions.length === 0) return `there is no ${tried} in ${word}`;
  const places = listed(positions.map((at) => String(at + 1)));
  return `${word} has ${tried} in ${positions.length > 1 ? "places" : "place"} ${places}, and nowhere else`;
}

export function proved({ view, snapshot }: Props): Proved | null {
  // Until the second word is hidden, the last proof is the one that ended the first leg.
  const ended = view.length === null ? view.first_leg : null;
  if (view.length === null && !ended) return null;
  const isSetter = (view.role === "setter") === (ended === null);
  const word = isSetter ? "your word" : "their word";
  const answer = (ended ?? view).guesses.at(-1);
  const shown = ended?.word ?? (view.is_word_shown ? view.word : null);

  let fact = `${word} is in the dictionary and has ${counted(view.length ?? 0, "letter")}`;
  if (answer) fact = finding(answer, word);
  if (shown) fact = `${word} was ${shown.toUpperCase()} from the start`;
  const claim = `${isSetter ? "You" : "Your opponent"} proved that ${fact}.`;

  if (!isSetter) {
    const guess = (view.pending ?? answer?.guess)?.toUpperCase();
    return {
      claim,
      learned: guess
        ? `They learned that you tried ${guess}.`
        : "They have learned nothing from you yet.",
      hidden: "Nothing is hidden from them, since a guesser has no secret.",
    };
  }
  // A friendly seat shows its word as soon as the match is over.
  const isShown = shown !== null || Boolean(snapshot?.is_friendly && snapshot.winners);
  return {
    claim,
    learned: `They learned ${shown ? "the whole word" : "just that"}.`,
    hidden: isShown
      ? "Until the end, they saw only the letters that they had found."
      : `They did not see ${answer ? "the letters that they have not found" : "any of its letters"}.`,
  };
}
