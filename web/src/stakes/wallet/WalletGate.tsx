// Leads the visitor to a connected wallet that is on the right account and chain.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Icon } from "../../ui/Icon.tsx";
import { Notice } from "../../ui/Notice.tsx";
import { chainName } from "../chains.ts";
import { isSameAccount, shortHex } from "../words.ts";
import { connect, connection, discoverWallets, wallets } from "./connection.ts";
import { Prompt } from "./prompt.ts";
import { switchChain } from "./requests.ts";

/** Says that the wallet is being waited for, or why it has not done what was asked. */
export function PromptNote({ prompt }: { prompt: Prompt }): JSX.Element | null {
  if (prompt.problem.value) return <Notice tone="error">{prompt.problem.value}</Notice>;
  if (!prompt.isOpen.value) return null;
  return (
    <p class="muted small" role="status">
      Your wallet is asking you. If you see nothing, open it.
    </p>
  );
}

function WalletList({ prompt }: { prompt: Prompt }): JSX.Element {
  if (wallets.value.length === 0) {
    return (
      <Notice>
        <strong>No wallet was found in this browser.</strong> Install an Ethereum wallet as an
        extension, or open this page in a wallet's own browser. Games against bots and friends need
        none.
      </Notice>
    );
  }
  return (
    <>
      {wallets.value.map((wallet) => (
        <button
          key={wallet.rdns}
          type="button"
          class={wallets.value.length === 1 ? "button primary" : "button"}
          onClick={() => prompt.run(() => connect(wallet))}
        >
          <Icon name="wallet" />
          <span>
            Connect <bdi>{wallet.name}</bdi>
          </span>
        </button>
      ))}
    </>
  );
}

interface Props {
  /** The account that the wallet must be on, if not any will do. */
  account?: string;
  /** The chain that the wallet must be on, if not any will do. */
  chainId?: number;
  /** What is shown once the wallet is ready. */
  children: ComponentChildren;
}

export function WalletGate({ account, chainId, children }: Props): JSX.Element {
  const prompt = useMemo(() => new Prompt(), []);
  const found = connection.value;
  useLayoutEffect(discoverWallets, []);

  if (!found) {
    return (
      <>
        <WalletList prompt={prompt} />
        <PromptNote prompt={prompt} />
      </>
    );
  }
  if (account && !isSameAccount(found.account, account)) {
    return (
      <Notice tone="warning">
        <strong>Your wallet is on another account.</strong> This is for {shortHex(account)}, and the
        wallet is on {shortHex(found.account)}. Change back in the wallet to go on.
      </Notice>
    );
  }
  if (chainId === undefined || found.chainId === chainId) return <>{children}</>;
  return (
    <>
      <p class="muted small">Your wallet is on another chain.</p>
      <button
        type="button"
        class="button primary"
        onClick={() => prompt.run(() => switchChain(found.wallet, chainId))}
      >
        Switch to {chainName(chainId)}
      </button>
      <PromptNote prompt={prompt} />
    </>
  );
}
