// The on-screen keyboard. A right letter has a tick, and a wrong one a cross.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AnsweredGuess } from "../../engine/types.ts";
import { Icon } from "../../ui/Icon.tsx";
import "./Keyboard.css";

const ROWS: string[] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const LETTERS: string = ROWS.join("");

interface Props {
  guesses: AnsweredGuess[];
  /** The guesses that have no answer yet. */
  pending: string[];
  /** Takes a letter. Without it, the keyboard only shows what has been tried. */
  onPress?(letter: string): void;
}

/** The letter to which a key moves the focus. */
function neighbour(letter: string, key: string): string | undefined {
  const at = LETTERS.indexOf(letter);
  const row = ROWS.findIndex((letters) => letters.includes(letter));
  const column = ROWS[row]?.indexOf(letter) ?? 0;
  const inRow = (letters?: string): string | undefined => letters?.[column] ?? letters?.at(-1);
  const targets: Partial<Record<string, string>> = {
    ArrowLeft: LETTERS[at - 1],
    ArrowRight: LETTERS[at + 1],
    ArrowUp: inRow(ROWS[row - 1]),
    ArrowDown: inRow(ROWS[row + 1]),
    Home: LETTERS[0],
    End: LETTERS.at(-1),
  };
  return targets[key];
}

export function Keyboard({ guesses, pending, onPress }: Props): JSX.Element {
  const [cursor, setCursor] = useState("q");

  function stateOf(letter: string): "right" | "wrong" | "waiting" | undefined {
    const answered = guesses.find(({ guess }) => guess === letter);
    if (answered) return answered.positions.length > 0 ? "right" : "wrong";
    return pending.includes(letter) ? "waiting" : undefined;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const focused = (event.target as HTMLElement).textContent.toLowerCase();
    const next = neighbour(focused, event.key);
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    (event.currentTarget as HTMLElement).querySelectorAll("button")[LETTERS.indexOf(next)]?.focus();
  }

  return (
    <div
      class={onPress ? "keyboard" : "keyboard is-idle"}
      role="toolbar"
      aria-label="Letters"
      onKeyDown={onKeyDown}
    >
      {ROWS.map((letters) => (
        <div key={letters}>
          {[...letters].map((letter) => {
            const state = stateOf(letter);
            const capital = letter.toUpperCase();
            return (
              <button
                key={letter}
                type="button"
                class={state && `is-${state}`}
                tabIndex={letter === cursor ? 0 : -1}
                aria-label={state && `${capital}, ${state}`}
                aria-disabled={!onPress || state !== undefined}
                onFocus={() => setCursor(letter)}
                onClick={() => onPress?.(letter)}
              >
                {capital}
                {state === "right" && <Icon name="check" />}
                {state === "wrong" && <Icon name="close" />}
              </button>
            );
          })}
        </div>
      ))}
    </div>
  );
}
