// The controls once a word is hidden: letters on the screen or on a keyboard, or the whole word.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { desk } from "../../engine/desk.ts";
import type { HangmanPosition } from "../../engine/types.ts";
import { announce } from "../../ui/announce.ts";
import { Icon } from "../../ui/Icon.tsx";
import { reasonOf, sentence } from "../../ui/words.ts";
import { Keyboard } from "./Keyboard.tsx";
import { WordForm } from "./WordForm.tsx";

interface Props {
  position: HangmanPosition;
  /** The guesses that have no answer yet. */
  pending: string[];
  /** Takes a letter or a word. Without it, the guesses can only be watched. */
  onGuess?(guess: string): void;
  /** Whether these controls take the place of others that had the focus. */
  takesFocus: boolean;
}

/** Whether a key press is a letter that is meant for the game, and not for a field or a dialog. */
function isTyping(event: KeyboardEvent): boolean {
  const isTaken = (event.target as Element).closest("input, textarea, select, dialog") !== null;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  return /^\p{L}$/u.test(event.key) && !isTaken && !isShortcut && !event.repeat;
}

export function Guessing({ position, pending, onGuess, takesFocus }: Props): JSX.Element {
  const { guesses, length } = position;
  const [word, setWord] = useState<string | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const needsFocus = useRef(takesFocus);
  const tried = [...guesses.map(({ guess }) => guess), ...pending];
  const hasForm = word !== null && onGuess !== undefined;

  /** The engine takes the accent off a letter, and says if it has been tried. */
  async function guessLetter(text: string): Promise<void> {
    const { letters, problem } = await desk.ask("check_word", { text, length, tried });
    if (problem === null) onGuess?.(letters);
    else announce(sentence(problem));
  }

  function press(letter: string): void {
    if (!/^[a-z]$/.test(letter) || tried.includes(letter)) {
      guessLetter(letter).catch((error) => announce(reasonOf(error)));
    } else onGuess?.(letter);
  }

  useLayoutEffect(() => {
    if (!onGuess || hasForm) return;
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!isTyping(event)) return;
      event.preventDefault();
      press(event.key.toLowerCase());
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  useEffect(() => {
    if (needsFocus.current && !hasForm) root.current?.focus({ preventScroll: true });
    needsFocus.current = hasForm;
  }, [hasForm]);

  function guessWord(whole: string): void {
    onGuess?.(whole);
    setWord(null);
  }

  return (
    <div class="guessing" ref={root} tabIndex={-1}>
      {hasForm ? (
        <WordForm
          label="The whole word"
          hint={`It has ${length} letters. A wrong word costs a life.`}
          action="Guess"
          typed={{ text: word, length, tried }}
          onInput={setWord}
          onPlay={guessWord}
        >
          <button type="button" class="button" onClick={() => setWord(null)}>
            <Icon name="back" /> Back to letters
          </button>
        </WordForm>
      ) : (
        <>
          <Keyboard guesses={guesses} pending={pending} onPress={onGuess && press} />
          {onGuess && (
            <button type="button" class="button quiet" onClick={() => setWord("")}>
              <Icon name="edit" /> Guess the whole word
            </button>
          )}
        </>
      )}
    </div>
  );
}
