// What a visitor sees on solving a bounty's puzzle: the way to claim it, and how that went.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BountyRow, Payer } from "../../../engine/types.ts";
import { ExplorerLink } from "../../../stakes/Links.tsx";
import { PayerPicker } from "../../../stakes/PayerPicker.tsx";
import { ServiceGate } from "../../../stakes/ServiceGate.tsx";
import { connection, discoverWallets } from "../../../stakes/wallet/connection.ts";
import { isSameAccount } from "../../../stakes/words.ts";
import { CopyButton } from "../../../ui/CopyButton.tsx";
import { useFocusOnArrival } from "../../../ui/focus.ts";
import { type Fetching, ForeignRelays } from "./AuthorsKey.tsx";
import { type NewsOf, useErrand } from "./errand.ts";
import { Steps } from "./Steps.tsx";

const WON_EARLIER: NewsOf<"claimed"> = { bounty: "claimed", has_won: true, hash: null };

interface Props {
  row: BountyRow;
  /** The visitor's solution. */
  pieces: string;
  fetching: Fetching;
  /** Called when a claim has ended, however it went. */
  onChange(): void;
}

export function ClaimCard({ row, pieces, fetching, onChange }: Props): JSX.Element {
  const [errand, start] = useErrand();
  // A page that was reloaded during a claim has only the chain's word for it.
  const isWinner = row.winner !== null && isSameAccount(connection.value?.account, row.winner);
  const claimed = errand?.latest("claimed") ?? (isWinner ? WON_EARLIER : undefined);
  const title = claimed?.has_won ? `You won ${row.amount}` : "Solved!";
  const heading = useFocusOnArrival<HTMLHeadingElement>(title);
  const hasEnded = errand !== undefined && !errand.isRunning;

  useEffect(discoverWallets, []);
  useEffect(() => void (hasEnded && onChange()), [hasEnded]);

  function claim(payer: Payer): void {
    // Without the key, the visitor has just been shown which relays it comes from.
    const allowed = fetching.isReady ? [] : fetching.foreign;
    start({ errand: "claim", payer, number: row.number, pieces }, allowed);
  }

  return (
    <section class="laser-solved card stack" aria-label="Your claim">
      <div>
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
      </div>
      {row.needs_fog && <InTerminal row={row} pieces={pieces} />}
      {claimed && <Outcome row={row} claimed={claimed} />}
      {!claimed && !row.needs_fog && (
        <ServiceGate>
          <Steps errand={errand} doing="Preparing your claim" />
          {!errand?.isRunning && <Invitation row={row} fetching={fetching} onPayer={claim} />}
        </ServiceGate>
      )}
    </section>
  );
}

interface InvitationProps {
  row: BountyRow;
  fetching: Fetching;
  onPayer(payer: Payer): void;
}

function Invitation({ row, fetching, onPayer }: InvitationProps): JSX.Element {
  const [wantsListing, setWantsListing] = useState(false);
  const { isReady, foreign = [] } = fetching;
  if (row.state === "open") {
    if (!isReady) return <p>You can claim {row.amount} as soon as the author's key is here.</p>;
    return (
      <>
        <p>A proof claims {row.amount} for your wallet. Nobody learns where your pieces stand.</p>
        <PayerPicker chainId={row.chain_id} action="Claim the bounty" onPayer={onPayer} />
      </>
    );
  }
  return (
    <>
      <p>The bounty is gone. A solution only gets you listed, and costs gas.</p>
      {wantsListing && !isReady && foreign.length > 0 && <ForeignRelays relays={foreign} />}
      {wantsListing ? (
        <PayerPicker chainId={row.chain_id} action="Go on" onPayer={onPayer} />
      ) : (
        <button type="button" class="button" onClick={() => setWantsListing(true)}>
          Get listed anyway
        </button>
      )}
    </>
  );
}

function Outcome({ row, claimed }: { row: BountyRow; claimed: NewsOf<"claimed"> }): JSX.Element {
  return (
    <p role="status">
      {claimed.has_won
        ? "The bounty is in your wallet."
        : "You are listed as a solver. The bounty was taken, or had expired."}{" "}
      {claimed.hash && (
        <>
          The transaction is <ExplorerLink chainId={row.chain_id} kind="tx" hex={claimed.hash} />.
        </>
      )}
    </p>
  );
}

function InTerminal({ row, pieces }: { row: BountyRow; pieces: string }): JSX.Element {
  return (
    <>
      <p>
        This bounty is claimed with <code>fog</code> and the folder of its ceremony's keys.
      </p>
      <CopyButton
        label="Copy the command for a terminal"
        text={`fog lasers solve ${row.number} --keys FOLDER --solution "${pieces}"`}
      />
    </>
  );
}
