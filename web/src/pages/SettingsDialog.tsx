// The visitor's name, theme, relays, nodes and storage.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { STAKES } from "../app/chunks.ts";
import { lazy } from "../app/loading.tsx";
import { askToPersist, useIsPersisted } from "../app/persistence.ts";
import { prefer, preferences, THEMES } from "../app/preferences.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { capitalised } from "../ui/words.ts";
import { NameField } from "./NameField.tsx";
import { RelaySettings } from "./RelaySettings.tsx";

const NodeSettings = lazy(STAKES.nodes);

const THEME_OPTIONS = THEMES.map((value) => ({ value, label: capitalised(value) }));

function Storage(): JSX.Element {
  const [requests, setRequests] = useState(0);
  const isPersisted = useIsPersisted(requests);
  const unpromised = requests > 0 ? "The browser has declined, and" : "The browser";
  return (
    <div class="stack">
      <p class="muted small" role="status">
        {isPersisted
          ? "The browser has promised to keep your matches."
          : `${unpromised} may clear your matches when space runs low. A private window clears them when it closes.`}
      </p>
      <button
        type="button"
        class="button"
        aria-disabled={isPersisted}
        onClick={() => askToPersist().then(() => setRequests(requests + 1))}
      >
        Ask the browser to keep them
      </button>
    </div>
  );
}

export default function SettingsDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [showsNodes, setShowsNodes] = useState(false);
  return (
    <Dialog title="Settings" onClose={onClose}>
      <NameField />
      <Segmented
        label="Theme"
        options={THEME_OPTIONS}
        value={preferences.value.theme}
        onChange={(theme) => prefer({ theme })}
      />
      <div>
        <details>
          <summary>Relays</summary>
          <RelaySettings />
        </details>
        <details onToggle={() => setShowsNodes(true)}>
          <summary>Nodes for stakes</summary>
          {showsNodes && <NodeSettings />}
        </details>
        <details>
          <summary>Saved matches</summary>
          <Storage />
        </details>
      </div>
    </Dialog>
  );
}
