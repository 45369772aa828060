// Shows the visitor which relays the page is connected to.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { desk } from "../engine/desk.ts";

export function RelayList({ relays }: { relays: string[] }): JSX.Element {
  return (
    <ul class="plain-list">
      {relays.map((relay) => (
        <li key={relay}>
          <code>{relay}</code>
        </li>
      ))}
    </ul>
  );
}

export function RelayNote({ relays }: { relays: string[] }): JSX.Element | null {
  if (relays.length === 0) return null;
  return (
    <div class="muted small">
      Through {relays.length === 1 ? "this relay" : "these relays"}:
      <RelayList relays={relays} />
    </div>
  );
}

/** Names the relays of an offer or of a match. */
export function InvitationRelays({ invitation }: { invitation: string }): JSX.Element {
  const [relays, setRelays] = useState<string[]>([]);
  useEffect(() => {
    desk.ask("read_invitation", invitation).then(
      (invited) => setRelays(invited.relays),
      () => setRelays([]),
    );
  }, [invitation]);
  return <RelayNote relays={relays} />;
}
