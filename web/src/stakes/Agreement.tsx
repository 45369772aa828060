// The engine's summary of what is to be paid for, with what that asks of this tab and of the wallet.

import type { JSX } from "preact";
import { askToPersist } from "../app/persistence.ts";
import type { Ask, Payment } from "../engine/types.ts";
import { Notice } from "../ui/Notice.tsx";
import { capitalised } from "../ui/words.ts";
import { chainName } from "./chains.ts";
import type { Job } from "./job.ts";
import { ExplorerLink, FaucetLink } from "./Links.tsx";
import { askToNotify } from "./notifications.ts";
import { WalletGate } from "./wallet/WalletGate.tsx";
import { ether, localTime, shortEther } from "./words.ts";

/** Whether this looks like a phone or a tablet. An iPad calls itself a Mac, but has a touch screen. */
function freezesInBackground(): boolean {
  const { userAgent, maxTouchPoints } = navigator;
  const isIpad = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  const hasOnlyTouch = matchMedia("(hover: none) and (pointer: coarse)").matches;
  return isIpad || hasOnlyTouch || /Android|iPhone|iPad|Mobile/.test(userAgent);
}

function StayOpen({ until }: { until: number }): JSX.Element {
  return (
    <>
      <Notice>
        <strong>
          Keep this tab open until the match is over, which is by {localTime(until)} at the latest.
        </strong>{" "}
        It answers disputes for you, also in the background. If it is closed or the computer sleeps
        while your time runs out, you lose the stake and the bond.
      </Notice>
      {freezesInBackground() && (
        <Notice tone="warning">
          <strong>A phone or tablet freezes this tab in the background.</strong> While you are in
          another app or the screen is locked, nothing moves or answers for you. That can cost you
          the stake and the bond, so keep this page in front, or play on a computer.
        </Notice>
      )}
    </>
  );
}

function Funding({ payment }: { payment: Payment }): JSX.Element {
  const { chain_id: chainId, amount, from, to } = payment;
  const account = <ExplorerLink chainId={chainId} kind="address" hex={to} />;
  if (amount === "0") return <p>Your play account {account} holds enough already.</p>;
  if (payment.is_affordable) {
    return (
      <p>
        Your wallet will send <strong>{ether(amount)}</strong> on {chainName(chainId)} to your play
        account {account}. That covers gas too. What is won or left goes back by itself.
      </p>
    );
  }
  return (
    <Notice tone="warning">
      <strong>Your wallet has too little ether.</strong> This takes {ether(amount)} and a little gas
      on {chainName(chainId)}, and <ExplorerLink chainId={chainId} kind="address" hex={from} />{" "}
      holds {shortEther(payment.wallet_balance)}. <FaucetLink chainId={chainId} />
    </Notice>
  );
}

interface Props {
  job: Job;
  ask: Extract<Ask, { ask: "agree" }>;
}

export function Agreement({ job, ask }: Props): JSX.Element {
  const { summary, payment, over_by: overBy } = ask;
  const isPaying = payment.amount !== "0";

  function agree(): void {
    if (overBy !== null) askToNotify();
    void askToPersist();
    job.mayPrompt = isPaying;
    job.answer({ answer: "yes" });
  }

  const button = (
    <button type="button" class="button primary" onClick={agree}>
      {isPaying ? "Agree and pay" : "Agree"}
    </button>
  );
  return (
    <>
      <dl class="summary">
        {summary.rows.map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{capitalised(text)}</dd>
          </div>
        ))}
      </dl>
      {summary.remarks.map((remark) => (
        <p key={remark} class="muted small">
          {remark}
        </p>
      ))}
      {overBy !== null && <StayOpen until={overBy} />}
      <Funding payment={payment} />
      <p>
        <strong>{summary.question}</strong>
      </p>
      {!isPaying && button}
      {isPaying && payment.is_affordable && (
        <WalletGate account={payment.from} chainId={payment.chain_id}>
          {button}
        </WalletGate>
      )}
    </>
  );
}
