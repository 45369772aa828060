// Lets the visitor name relays of their own, which stand in for the site's.

import type { JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { prefer, preferences } from "../app/preferences.ts";
import { siteRelays } from "../app/relays.ts";
import { desk } from "../engine/desk.ts";
import { Icon } from "../ui/Icon.tsx";
import { reasonOf } from "../ui/words.ts";
import "./RelaySettings.css";

export function RelaySettings(): JSX.Element {
  const [site, setSite] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const [problem, setProblem] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const problemId = useId();
  const own = preferences.value.relays;
  useEffect(() => void siteRelays().then(setSite), []);

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    try {
      const relay = await desk.ask("check_relay", typed);
      prefer({ relays: [...new Set([...own, relay])] });
      setTyped("");
      setProblem(null);
    } catch (error) {
      setProblem(reasonOf(error));
    }
  }

  function remove(relay: string): void {
    prefer({ relays: own.filter((other) => other !== relay) });
    input.current?.focus();
  }

  return (
    <form class="relay-settings stack" onSubmit={add}>
      <p class="muted small">
        Relays carry the moves between players, and hold the lobby. Any that you add are used in
        place of this site's.
      </p>
      <ul class="plain-list" aria-label="Relays in use">
        {(own.length > 0 ? own : site).map((relay) => (
          <li key={relay}>
            <code>{relay}</code>
            {own.length > 0 && (
              <button
                type="button"
                class="button quiet icon-only"
                aria-label={`Remove ${relay}`}
                onClick={() => remove(relay)}
              >
                <Icon name="trash" />
              </button>
            )}
          </li>
        ))}
      </ul>
      <div class="relay-adder">
        <label class="field">
          Your own relay
          <input
            ref={input}
            value={typed}
            placeholder="wss://"
            inputMode="url"
            autocapitalize="none"
            aria-invalid={problem !== null}
            aria-describedby={problemId}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="button">
          Add
        </button>
        <p id={problemId} class="field-problem" role="alert">
          {problem}
        </p>
      </div>
    </form>
  );
}
