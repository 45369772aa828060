// The play accounts: what each holds, and how money gets into it and out again.

import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { AccountRow, Wei } from "../engine/types.ts";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Notice } from "../ui/Notice.tsx";
import { sentence } from "../ui/words.ts";
import { chainName } from "./chains.ts";
import { Errand } from "./Errand.tsx";
import type { Job } from "./job.ts";
import { ExplorerLink } from "./Links.tsx";
import { PayButton } from "./PayButton.tsx";
import { sendBack, startJob } from "./service.ts";
import { Prompt } from "./wallet/prompt.ts";
import { ether, shortEther } from "./words.ts";

interface Props {
  account: AccountRow;
}

interface GasProps extends Props {
  amount: Wei;
  /** Why the account is short, unless it only holds less than its matches' budgets. */
  children?: ComponentChildren;
}

export function AddGas({ account, amount, children }: GasProps): JSX.Element {
  const prompt = useMemo(() => new Prompt(), []);
  const { chain_id, wallet: from, account: to } = account;
  return (
    <div class="stack">
      <Notice tone="warning">
        <strong>Your play account is short of gas.</strong>{" "}
        {children ?? `It lacks ${ether(amount)} of what its matches may need.`} What is left goes
        back.
      </Notice>
      <PayButton transfer={{ chain_id, from, to, amount }} prompt={prompt} label="Add gas" />
    </div>
  );
}

/** Says how far the account's money is on its way back to the wallet. */
export function Return({ account }: Props): JSX.Element | null {
  const { sent_back: sent, chain_id: chainId } = account;
  if (account.has_money && account.needs_looking_after) {
    return <p class="muted small">What no match needs goes back to your wallet by itself.</p>;
  }
  if (!sent) return null;
  return (
    <p class="muted small">
      {shortEther(sent.amount)} went back to your wallet in{" "}
      <ExplorerLink chainId={chainId} kind="tx" hex={sent.hash} />.
    </p>
  );
}

export function Account({ account }: Props): JSX.Element {
  const { account: address, chain_id: chainId, balance, lacks, trouble } = account;
  const [saving, setSaving] = useState<Job | null>(null);
  const [isAsked, setIsAsked] = useState(false);

  function askBack(): void {
    sendBack(address);
    setIsAsked(true);
  }

  return (
    <li class="card stack">
      <div>
        <p>
          <strong class="amount">{balance === null ? "…" : shortEther(balance)}</strong>{" "}
          <span class="muted">on {chainName(chainId)}</span>
        </p>
        <p class="muted small">
          <ExplorerLink chainId={chainId} kind="address" hex={address} /> plays for the wallet{" "}
          <ExplorerLink chainId={chainId} kind="address" hex={account.wallet} />.{" "}
          {account.is_derived
            ? "The wallet brings it back in any browser, as long as it signs as it did. The file does so too."
            : "Only its saved file brings it back in another browser."}
        </p>
      </div>
      <Return account={account} />
      {trouble && <Notice tone="warning">{sentence(trouble)} Trying again.</Notice>}
      {lacks && <AddGas account={account} amount={lacks} />}
      <div class="row">
        {account.has_money && (
          <button type="button" class="button primary" onClick={askBack}>
            Send back now
          </button>
        )}
        <button
          type="button"
          class="button"
          onClick={() => setSaving(startJob({ task: "export", account: address }))}
        >
          <Icon name="download" />
          Save its file
        </button>
        <CopyButton text={address} label="Copy address" />
      </div>
      {isAsked && account.has_money && (
        <p class="muted small" role="status">
          It is sent as soon as no match or offer needs it.
        </p>
      )}
      {saving && (
        <Errand
          job={saving}
          done="Keep the file to yourself: whoever has it can spend what the account holds."
        />
      )}
    </li>
  );
}
