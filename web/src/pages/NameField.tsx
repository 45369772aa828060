// The field for the visitor's name, which is saved as soon as the engine accepts it.

import type { JSX, Ref } from "preact";
import { useId, useState } from "preact/hooks";
import { trySavingName } from "../app/naming.ts";
import { preferences } from "../app/preferences.ts";

export function NameField({ input }: { input?: Ref<HTMLInputElement> }): JSX.Element {
  const [typed, setTyped] = useState(preferences.value.name);
  const [problem, setProblem] = useState<string | null>(null);
  const hintId = useId();

  async function change(text: string): Promise<void> {
    setTyped(text);
    setProblem(await trySavingName(text));
  }

  return (
    <div>
      <label class="field">
        Your name
        <input
          ref={input}
          value={typed}
          placeholder="Optional"
          autocomplete="nickname"
          aria-invalid={problem !== null}
          aria-describedby={hintId}
          onInput={(event) => change(event.currentTarget.value)}
        />
      </label>
      <p id={hintId} class="field-problem" role="alert">
        {problem}
      </p>
    </div>
  );
}
