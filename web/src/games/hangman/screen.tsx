// Hangman's screen, for the guesser, the setter and a spectator.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { HangmanChoice, HangmanPosition, HangmanView } from "../../engine/types.ts";
import type { GameScreen, SpectatorProps } from "../contract.ts";
import { useOutbox } from "../outbox.ts";
import { RulesText } from "../RulesText.tsx";
import { Board } from "./Board.tsx";
import { Guessing } from "./Guessing.tsx";
import { Setting } from "./Setting.tsx";
import { type Props, prompt, proved } from "./words.ts";
import "./screen.css";

function guessesIn(choices: (HangmanChoice | null)[]): string[] {
  return choices.flatMap((choice) => (choice && "guess" in choice ? [choice.guess] : []));
}

function Seat(props: Props): JSX.Element {
  const { view, choices, isLive } = props;
  const { sent, waiting, send, queue } = useOutbox(props, (choice) => {
    const isTried = view.guesses.some(({ guess }) => guessesIn([choice]).includes(guess));
    return view.role === "guesser" && !isTried;
  });
  const hasSetHere = useRef(false);
  const isSetter = view.role === "setter";
  const hiding = isSetter && view.length === null && sent && "set" in sent ? sent.set : null;
  const isSetting = isLive && isSetter && view.length === null && hiding === null;
  const canGuess = isLive && !isSetter && view.length !== null;
  const ours = canGuess ? guessesIn([sent, ...waiting]) : [];
  const pending = view.pending === null ? ours : [view.pending, ...ours];
  const turn = choices === null || sent ? "waiting" : isSetter ? "word" : "guess";

  function hide(word: string): void {
    hasSetHere.current = true;
    send({ set: word });
  }

  function guess(text: string): void {
    queue((earlier) => [...earlier, { guess: text }]);
  }

  return (
    <div class="hangman" data-state={isLive ? turn : "over"}>
      <Board
        position={hiding ? { ...view, pattern: "_".repeat(hiding.length), word: hiding } : view}
        firstLegVerb={isSetter ? "took you" : "took them"}
      >
        {isSetting ? (
          <Setting onPlay={hide} />
        ) : (
          <Guessing
            position={view}
            pending={pending}
            onGuess={canGuess ? guess : undefined}
            takesFocus={hasSetHere.current}
          />
        )}
      </Board>
    </div>
  );
}

function Spectator({ position }: SpectatorProps<HangmanPosition>): JSX.Element | null {
  if (!position) return null;
  const pending = position.pending === null ? [] : [position.pending];
  return (
    <div class="hangman">
      <Board position={position} firstLegVerb="took">
        <Guessing position={position} pending={pending} takesFocus={false} />
      </Board>
    </div>
  );
}

function Rules(): JSX.Element {
  return (
    <div class="stack">
      <RulesText of="hangman_rules" />
      <p class="muted small">
        A leg is one word. Whoever guesses second has one life more than the first guesser made
        wrong guesses, and at most six. With a keyboard, just type a letter.
      </p>
    </div>
  );
}

const screen: GameScreen<HangmanView, HangmanChoice, HangmanPosition> = {
  Seat,
  Spectator,
  Rules,
  prompt,
  proved,
};

export default screen;
