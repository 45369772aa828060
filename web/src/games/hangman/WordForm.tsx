// A field for a word to hide or to guess, which the engine checks as it is typed.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { desk } from "../../engine/desk.ts";
import type { TypedWord, WordVerdict } from "../../engine/types.ts";
import { Icon } from "../../ui/Icon.tsx";
import { reasonOf, sentence } from "../../ui/words.ts";

interface Props {
  label: string;
  /** What is said under the field while it is empty. */
  hint: string;
  /** The words on the button that plays the word. */
  action: string;
  typed: TypedWord;
  onInput(text: string): void;
  onPlay(word: string): void;
  /** Another button. */
  children: ComponentChildren;
}

function check(typed: TypedWord): Promise<WordVerdict> {
  const failed = (error: unknown): WordVerdict => ({ letters: "", problem: reasonOf(error) });
  return desk.ask("check_word", typed).catch(failed);
}

export function WordForm(props: Props): JSX.Element {
  const { label, hint, action, typed, onInput, onPlay, children } = props;
  const [verdict, setVerdict] = useState<WordVerdict | null>(null);
  const [refusedText, setRefusedText] = useState<string | null>(null);
  const field = useRef<HTMLInputElement>(null);
  const verdictId = useId();

  useEffect(() => field.current?.focus({ preventScroll: true }), []);

  useEffect(() => {
    // The empty field is checked too, which has the engine read its word list before the first letter.
    check(typed).then((found) => setVerdict(typed.text.trim() === "" ? null : found));
  }, [typed.text]);

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    const found = await check(typed);
    if (found.problem === null) return onPlay(found.letters);
    setVerdict(found);
    setRefusedText(typed.text);
    field.current?.focus();
  }

  // A word that is half typed is not yet a mistake, so its reason is red only once it has been tried.
  const isRefused = refusedText === typed.text;
  const isGood = verdict?.problem === null;
  let remark = verdict?.problem ? sentence(verdict.problem) : hint;
  if (verdict && isGood) remark = `${verdict.letters.toUpperCase()} can be played.`;

  return (
    <form class="word-form" onSubmit={onSubmit}>
      <label class="field">
        {label}
        <input
          ref={field}
          value={typed.text}
          maxLength={40}
          autocomplete="off"
          autocapitalize="none"
          autocorrect="off"
          spellcheck={false}
          enterkeyhint="go"
          aria-invalid={isRefused}
          aria-describedby={verdictId}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </label>
      <p
        id={verdictId}
        class={`verdict small${isGood ? " is-good" : ""}${isRefused ? " is-refused" : ""}`}
        aria-live="polite"
      >
        {isGood && <Icon name="check" />}
        {isRefused && <Icon name="warning" />}
        {remark}
      </p>
      <div class="word-buttons">
        {children}
        <button type="submit" class="button primary">
          {action}
        </button>
      </div>
    </form>
  );
}
