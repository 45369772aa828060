// Links to a chain's explorer and to its faucet. They open in a new tab, since this one must stay.

import type { ComponentChildren, JSX } from "preact";
import { findChain } from "./chains.ts";
import { shortHex } from "./words.ts";
import "./stakes.css";

function Outward({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

interface ExplorerProps {
  chainId: number;
  kind: "tx" | "address";
  /** The transaction's hash, or the address. */
  hex: string;
}

/** Shows an address or a transaction, as a link if the chain has an explorer. */
export function ExplorerLink({ chainId, kind, hex }: ExplorerProps): JSX.Element {
  const explorer = findChain(chainId)?.explorer;
  const text = (
    <code class="hex" title={hex}>
      {shortHex(hex)}
    </code>
  );
  if (!explorer) return text;
  return <Outward href={`${explorer}/${kind}/${encodeURIComponent(hex)}`}>{text}</Outward>;
}

/** A sentence that leads to the chain's faucet, if it has one. */
export function FaucetLink({ chainId }: { chainId: number }): JSX.Element | null {
  const chain = findChain(chainId);
  if (!chain?.faucet) return null;
  return (
    <>
      Test ether is free from <Outward href={chain.faucet}>a faucet</Outward>.
    </>
  );
}
