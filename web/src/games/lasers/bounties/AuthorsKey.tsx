// Fetches the key under which a bounty is claimed. A stranger's relays are reached only if the visitor agrees.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { homeRelays, strangers } from "../../../app/relays.ts";
import type { BountyRow } from "../../../engine/types.ts";
import { RelayList } from "../../../match/Relays.tsx";
import { Notice } from "../../../ui/Notice.tsx";
import { type Errand, useErrand } from "./errand.ts";
import { Steps } from "./Steps.tsx";

export interface Fetching {
  errand: Errand | undefined;
  /** The bounty's relays that are not the visitor's own, once that is known. */
  foreign: string[] | undefined;
  isReady: boolean;
  /** Fetches the key from the visitor's relays and from the foreign ones. */
  fetch(): void;
}

/** Fetches an open bounty's key by itself, unless only strangers' relays are said to have it. */
export function useAuthorsKey(row: BountyRow): Fetching {
  const [errand, start] = useErrand();
  const [foreign, setForeign] = useState<string[]>();
  const wanted = { errand: "fetch_key", chain_id: row.chain_id, number: row.number } as const;

  useEffect(() => {
    let isShown = true;
    void homeRelays().then((home) => {
      if (!isShown || row.needs_fog) return;
      const others = strangers(row.relays, home);
      const mayBeAtHome = others.length < row.relays.length || others.length === 0;
      setForeign(others);
      if (mayBeAtHome && row.state === "open") start(wanted);
    });
    return () => {
      isShown = false;
    };
  }, []);

  const isReady = errand?.latest("key_is_there") !== undefined;
  return { errand, foreign, isReady, fetch: () => start(wanted, foreign) };
}

export function ForeignRelays({ relays }: { relays: string[] }): JSX.Element {
  return (
    <Notice tone="warning">
      <strong>A claim needs the author's key, from servers that are not this site's:</strong>
      <RelayList relays={relays} />
      They see your IP address. Nothing connects until you go on.
    </Notice>
  );
}

/** Asks for the visitor's word, or says why the key has not come. It draws nothing while the key travels. */
export function KeyTrouble({
  row,
  fetching,
}: {
  row: BountyRow;
  fetching: Fetching;
}): JSX.Element | null {
  const { errand, foreign, isReady } = fetching;
  if (!foreign || isReady || errand?.isRunning || row.state !== "open") return null;
  return (
    <>
      <Steps errand={errand} doing="" />
      {foreign.length > 0 && <ForeignRelays relays={foreign} />}
      <button type="button" class="button" onClick={fetching.fetch}>
        Fetch the key
      </button>
    </>
  );
}

export function KeyProgress({ fetching: { errand } }: { fetching: Fetching }): JSX.Element | null {
  return errand?.isRunning ? <Steps errand={errand} doing="Fetching the author's key" /> : null;
}
