// The bounties on one chain, newest first, and the visitor's own.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../../../app/route.ts";
import type { Chain } from "../../../stakes/chains.ts";
import { ServiceGate } from "../../../stakes/ServiceGate.tsx";
import { Icon } from "../../../ui/Icon.tsx";
import { Segmented } from "../../../ui/Segmented.tsx";
import { useTitle } from "../../../ui/title.ts";
import { BOUNTIES, EDITOR, LIST } from "../places.ts";
import { Title } from "../Title.tsx";
import { BountyCard } from "./BountyCard.tsx";
import { useLookup } from "./errand.ts";
import { OwnBounties } from "./OwnBounties.tsx";
import { Steps } from "./Steps.tsx";

export function BountyList({ chain, chains }: { chain: Chain; chains: Chain[] }): JSX.Element {
  /** Counts the bounties that have gone back, after each of which the list is read again. */
  const [changes, setChanges] = useState(0);
  useTitle("Laser bounties");
  return (
    <div class="stack">
      <div class="laser-head">
        <Title above={`On ${chain.name}`}>Laser bounties</Title>
        <a class="button quiet" href={LIST}>
          All puzzles
        </a>
      </div>
      <div class="bounty-intro row">
        <p class="muted">
          The first to solve a puzzle takes its bounty. Only claiming it needs a wallet.
        </p>
        <a class="button" href={EDITOR}>
          <Icon name="edit" />
          Make one in the editor
        </a>
      </div>
      {chains.length > 1 && (
        <Segmented
          label="Chain"
          options={chains.map(({ id, name }) => ({ value: id, label: name }))}
          value={chain.id}
          onChange={(id) => navigate(`${BOUNTIES}/${id}`)}
        />
      )}
      <ServiceGate>
        <OwnBounties chainId={chain.id} onChange={() => setChanges((count) => count + 1)}>
          <section class="stack" aria-label="All bounties">
            <h2>All bounties</h2>
            <Newest key={changes} chainId={chain.id} before={null} />
          </section>
        </OwnBounties>
      </ServiceGate>
    </div>
  );
}

/** One page of bounties, and the older pages that the visitor has asked for. */
function Newest({ chainId, before }: { chainId: number; before: number | null }): JSX.Element {
  const [errand, again] = useLookup({ errand: "list", chain_id: chainId, before });
  const [wantsOlder, setWantsOlder] = useState(false);
  const { rows, older = null } = errand?.latest("listed") ?? {};
  return (
    <>
      {rows?.length === 0 && <p class="muted">Nobody has offered a bounty here yet.</p>}
      {rows && rows.length > 0 && (
        <ul class="bounty-cards plain-list">
          {rows.map((row) => (
            <BountyCard key={row.number} row={row} isChecked />
          ))}
        </ul>
      )}
      <Steps errand={errand} doing="Reading the bounties" onRetry={again} />
      {older !== null && wantsOlder && <Newest chainId={chainId} before={older} />}
      {older !== null && !wantsOlder && (
        <button type="button" class="button" onClick={() => setWantsOlder(true)}>
          Show older ones
        </button>
      )}
    </>
  );
}
