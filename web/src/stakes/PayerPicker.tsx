// Gets the wallet's account and the chain with which a job is started.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Payer } from "../engine/types.ts";
import { Icon } from "../ui/Icon.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { useChains } from "./chains.ts";
import { ExplorerLink, FaucetLink } from "./Links.tsx";
import { connection, disconnect } from "./wallet/connection.ts";
import { WalletGate } from "./wallet/WalletGate.tsx";
import "./stakes.css";

interface Props {
  /** The chain, if it is not the visitor's to choose. */
  chainId?: number;
  /** What the button says that goes on. */
  action: string;
  /** Whether the job will never ask for a payment, so that the wallet can be on any chain. */
  onlySigns?: boolean;
  onPayer(payer: Payer): void;
}

export function PayerPicker({ chainId, action, onlySigns, onPayer }: Props): JSX.Element | null {
  const chains = useChains();
  const [picked, setPicked] = useState<number>();
  const found = connection.value;
  if (!chains) return null;
  const wanted = chains.find(({ id }) => id === (chainId ?? picked ?? found?.chainId));
  const chain = wanted ?? (chainId === undefined ? chains[0] : undefined);
  if (!chain) {
    const where = chainId === undefined ? "" : ` on chain ${chainId}`;
    return <Notice tone="warning">This site offers no stakes{where}.</Notice>;
  }
  const payer = found && { wallet: found.account, chain_id: chain.id, brand: found.wallet.rdns };
  const options = chains.map(({ id, name }) => ({ value: id, label: name }));

  return (
    <div class="stack">
      {chainId === undefined && chains.length > 1 && (
        <Segmented label="Chain" options={options} value={chain.id} onChange={setPicked} />
      )}
      {found && (
        <div class="payer">
          <Icon name="wallet" />
          <p>
            <bdi>{found.wallet.name}</bdi>{" "}
            <ExplorerLink chainId={chain.id} kind="address" hex={found.account} />
          </p>
          <button
            type="button"
            class="button quiet"
            aria-label="Change wallet"
            onClick={disconnect}
          >
            Change
          </button>
        </div>
      )}
      <WalletGate chainId={onlySigns ? undefined : chain.id}>
        <button type="button" class="button primary" onClick={() => payer && onPayer(payer)}>
          {action}
        </button>
      </WalletGate>
      {!onlySigns && (
        <p class="muted small">
          This is on {chain.name}. <FaucetLink chainId={chain.id} />
        </p>
      )}
    </div>
  );
}
