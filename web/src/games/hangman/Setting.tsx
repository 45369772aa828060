// The setter's controls: a word to type, or to have suggested.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { desk } from "../../engine/desk.ts";
import { announce } from "../../ui/announce.ts";
import { Icon } from "../../ui/Icon.tsx";
import { reasonOf } from "../../ui/words.ts";
import { WordForm } from "./WordForm.tsx";

export function Setting({ onPlay }: { onPlay(word: string): void }): JSX.Element {
  const [text, setText] = useState("");

  function suggest(): void {
    desk.ask("suggest_word", null).then(setText, (error) => announce(reasonOf(error)));
  }

  return (
    <WordForm
      label="Your word"
      hint="An English word of 3 to 16 letters."
      action="Hide this word"
      typed={{ text, length: null, tried: [] }}
      onInput={setText}
      onPlay={onPlay}
    >
      <button type="button" class="button" onClick={suggest}>
        <Icon name="shuffle" /> Suggest a word
      </button>
    </WordForm>
  );
}
