// The visitor's own bounties, and the ways to find them, take them back and send their key again.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BountyErrand, BountyRow, Payer } from "../../../engine/types.ts";
import { ExplorerLink } from "../../../stakes/Links.tsx";
import { PayerPicker } from "../../../stakes/PayerPicker.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { Notice } from "../../../ui/Notice.tsx";
import { BountyCard } from "./BountyCard.tsx";
import { type Errand, type NewsOf, useErrand, useLookup } from "./errand.ts";
import { Steps } from "./Steps.tsx";

interface Props {
  chainId: number;
  /** Called when a bounty has gone back to the wallet. */
  onChange(): void;
  /** What stands between the visitor's bounties and the way to find lost ones. */
  children: ComponentChildren;
}

export function OwnBounties({ chainId, onChange, children }: Props): JSX.Element {
  const [lookup, again] = useLookup({ errand: "list_own", chain_id: chainId });
  /** What the wallet is being asked for: to find bounties, or to take back the one with this number. */
  const [wish, setWish] = useState<"find" | number>();
  const [returned, setReturned] = useState<NewsOf<"reclaimed">[]>([]);
  const [hasSearched, setHasSearched] = useState(false);
  const rows = lookup?.latest("listed")?.rows;

  function noteReturns(errand: Errand | undefined): void {
    const news = errand?.all("reclaimed") ?? [];
    if (news.length === 0) return;
    setReturned((before) => [...before, ...news]);
    onChange();
  }

  function finish(errand: Errand): void {
    noteReturns(errand);
    setHasSearched(errand.latest("listed") !== undefined);
    setWish(undefined);
    again();
  }

  useEffect(() => void (rows && noteReturns(lookup)), [rows]);

  return (
    <>
      <section class="bounty-own stack" aria-label="Your bounties">
        {rows && rows.length > 0 && <h2>Your bounties</h2>}
        <div class="bounty-news stack" role="status">
          {returned.map(({ number, hash }) => (
            <Notice key={number}>
              Bounty {number} expired, and is back in your wallet.{" "}
              {hash && <ExplorerLink chainId={chainId} kind="tx" hex={hash} />}
            </Notice>
          ))}
          {hasSearched && rows?.length === 0 && (
            <Notice>That wallet has offered no bounty through this site.</Notice>
          )}
        </div>
        {(lookup?.failure || lookup?.job.state.value.progress.value) && (
          <Steps errand={lookup} doing="Looking for your bounties" onRetry={again} />
        )}
        {rows && rows.length > 0 && (
          <ul class="bounty-cards plain-list">
            {rows.map((row) => (
              <OwnCard key={row.number} row={row} onReclaim={() => setWish(row.number)} />
            ))}
          </ul>
        )}
      </section>
      {children}
      <div class="row">
        <p class="muted small">
          Did you offer a bounty in another browser, or before this site's data was cleared?
        </p>
        <button type="button" class="button" onClick={() => setWish("find")}>
          Find my bounties
        </button>
      </div>
      {wish !== undefined && (
        <WalletDialog
          chainId={chainId}
          wish={wish}
          onDone={finish}
          onClose={() => setWish(undefined)}
        />
      )}
    </>
  );
}

function OwnCard({ row, onReclaim }: { row: BountyRow; onReclaim(): void }): JSX.Element {
  const [sharing, start] = useErrand();
  // The visitor chose these relays when the puzzle was published.
  const share = (): void =>
    start({ errand: "share", chain_id: row.chain_id, number: row.number }, row.relays);

  if (row.state === "expired") {
    return (
      <BountyCard row={row}>
        <button type="button" class="button primary" onClick={onReclaim}>
          Take it back
        </button>
      </BountyCard>
    );
  }
  if (row.state !== "open") return <BountyCard row={row} />;
  return (
    <BountyCard row={row}>
      <Steps errand={sharing} doing="Sending your key" />
      {!sharing?.isRunning && (
        <button type="button" class="button" onClick={share}>
          Send the key again
        </button>
      )}
      <p class="muted small" role="status">
        {sharing?.latest("key_is_there") && "Solvers can fetch it."}
      </p>
    </BountyCard>
  );
}

interface DialogProps {
  chainId: number;
  wish: "find" | number;
  onDone(errand: Errand): void;
  onClose(): void;
}

function WalletDialog({ chainId, wish, onDone, onClose }: DialogProps): JSX.Element {
  const [errand, start] = useErrand();
  const isFinding = wish === "find";
  const isDone = errand?.latest(isFinding ? "listed" : "reclaimed") !== undefined;
  const errandOf = (payer: Payer): BountyErrand =>
    isFinding ? { errand: "find_own", payer } : { errand: "reclaim", payer, number: wish };

  useEffect(() => void (errand && isDone && onDone(errand)), [isDone]);

  return (
    <Dialog title={isFinding ? "Find your bounties" : `Take back bounty ${wish}`} onClose={onClose}>
      <Steps errand={errand} doing="Reading the chain" />
      {!errand?.isRunning && (
        <>
          <p>
            {isFinding
              ? "Choose the wallet that paid for them. One signature finds them, and costs nothing."
              : "The wallet that paid in the bounty sends a little ether for the gas, and gets the bounty back."}
          </p>
          <PayerPicker
            chainId={chainId}
            action={isFinding ? "Find them" : "Go on"}
            onlySigns={isFinding}
            onPayer={(payer) => start(errandOf(payer))}
          />
        </>
      )}
    </Dialog>
  );
}
