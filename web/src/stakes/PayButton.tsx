// Has the wallet top up a play account, and says how that stands.

import type { JSX } from "preact";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { ExplorerLink } from "./Links.tsx";
import type { Prompt } from "./wallet/prompt.ts";
import { pay, type Transfer } from "./wallet/requests.ts";
import { PromptNote, WalletGate } from "./wallet/WalletGate.tsx";

export function promptToPay(prompt: Prompt, transfer: Transfer): void {
  void prompt.run(async () => {
    prompt.sent.value = await pay(transfer);
  });
}

interface Props {
  transfer: Transfer;
  prompt: Prompt;
  label: string;
}

export function PayButton({ transfer, prompt, label }: Props): JSX.Element {
  const { chain_id: chainId, from } = transfer;
  const sent = prompt.sent.value;
  const button = (
    <>
      <PromptNote prompt={prompt} />
      <WalletGate account={from} chainId={chainId}>
        <button
          type="button"
          class={sent ? "button" : "button primary"}
          aria-disabled={prompt.isOpen.value}
          onClick={() => promptToPay(prompt, transfer)}
        >
          {label}
        </button>
      </WalletGate>
    </>
  );
  if (!sent) return button;
  return (
    <>
      <ProgressBar label="Waiting for the payment to arrive" />
      <p class="muted small">
        Your wallet has sent <ExplorerLink chainId={chainId} kind="tx" hex={sent} />.
      </p>
      <details class="small">
        <summary>Has the wallet dropped it?</summary>
        <div class="stack">
          <p>You can send it again. If both arrive, what is not needed goes back.</p>
          {button}
        </div>
      </details>
    </>
  );
}
