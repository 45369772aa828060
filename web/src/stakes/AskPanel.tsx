// Shows what a job needs of the visitor or the wallet, and gives it the answer.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Ask } from "../engine/types.ts";
import { saveFile } from "../match/files.ts";
import { useFocusOnArrival } from "../ui/focus.ts";
import { Icon } from "../ui/Icon.tsx";
import { Agreement } from "./Agreement.tsx";
import { chainName } from "./chains.ts";
import type { Job } from "./job.ts";
import { ExplorerLink } from "./Links.tsx";
import { PayButton, promptToPay } from "./PayButton.tsx";
import { sign } from "./wallet/requests.ts";
import { PromptNote, WalletGate } from "./wallet/WalletGate.tsx";
import { ether } from "./words.ts";
import "./stakes.css";

interface Props<Name> {
  job: Job;
  ask: Extract<Ask, { ask: Name }>;
}

function Signing({ job, ask }: Props<"sign">): JSX.Element {
  const prompt = job.prompt.value;

  async function request(): Promise<void> {
    const signature = await sign(ask.wallet, ask.message);
    if (job.ask.value === ask) job.answer({ answer: "signed", signature });
  }

  return (
    <>
      <p>
        {ask.is_repeat
          ? "If your wallet gives the same signature twice, it can bring your play account back in any browser, as long as it signs that way. This is asked only once."
          : "Moves cannot wait for a wallet, so this page plays from an account of its own. Your signature gives that account, and costs nothing. Sign this text on no other site."}
      </p>
      <details class="small">
        <summary>The text to sign</summary>
        <p class="signed-text">{ask.message}</p>
      </details>
      <PromptNote prompt={prompt} />
      <WalletGate account={ask.wallet}>
        <button
          type="button"
          class="button primary"
          aria-disabled={prompt.isOpen.value}
          onClick={() => prompt.run(request)}
        >
          {ask.is_repeat ? "Sign again" : "Sign"}
        </button>
      </WalletGate>
      {ask.is_repeat && (
        <button type="button" class="button" onClick={() => job.answer({ answer: "save_instead" })}>
          Save a file instead
        </button>
      )}
    </>
  );
}

function Saving({ job, ask }: Props<"save">): JSX.Element {
  const [isSaved, setIsSaved] = useState(false);

  function save(): void {
    saveFile(ask.name, ask.bytes);
    setIsSaved(true);
  }

  return (
    <>
      <p>
        Your wallet cannot bring this play account back. If this browser's data is cleared, only the
        file can. Keep it to yourself: whoever has it can spend what the account holds.
      </p>
      <button type="button" class={isSaved ? "button" : "button primary"} onClick={save}>
        <Icon name="download" />
        Save the file
      </button>
      {isSaved && (
        <button type="button" class="button primary" onClick={() => job.answer({ answer: "yes" })}>
          I have saved it
        </button>
      )}
    </>
  );
}

function Paying({ job, ask: { payment } }: Props<"pay">): JSX.Element {
  const prompt = job.prompt.value;
  useLayoutEffect(() => {
    if (job.mayPrompt) promptToPay(prompt, payment);
    job.mayPrompt = false;
  }, [job]);
  return (
    <>
      <p>
        Your wallet sends <strong>{ether(payment.amount)}</strong> on {chainName(payment.chain_id)}{" "}
        to your play account{" "}
        <ExplorerLink chainId={payment.chain_id} kind="address" hex={payment.to} />. If you cancel,
        whatever arrives goes back.
      </p>
      <PayButton transfer={payment} prompt={prompt} label={`Pay ${ether(payment.amount)}`} />
    </>
  );
}

function titleOf(ask: Ask): string {
  if (ask.ask === "sign") return ask.is_repeat ? "Sign once more" : "Open your play account";
  if (ask.ask === "save") return "Save your play account";
  if (ask.ask === "pay") return "Pay from your wallet";
  return ask.over_by === null ? "Before you pay" : "Before you stake";
}

/** It draws nothing while the job asks nothing. Its heading is of the second level. */
export function AskPanel({ job }: { job: Job }): JSX.Element | null {
  const ask = job.isLeaving.value ? null : job.ask.value;
  const title = ask && titleOf(ask);
  const heading = useFocusOnArrival<HTMLHeadingElement>(title);
  if (!ask || !title) return null;
  return (
    <section class="ask stack" aria-label={title}>
      <h2 ref={heading} tabIndex={-1}>
        {title}
      </h2>
      {ask.ask === "sign" && <Signing job={job} ask={ask} />}
      {ask.ask === "save" && <Saving key={ask.bytes} job={job} ask={ask} />}
      {ask.ask === "agree" && <Agreement job={job} ask={ask} />}
      {ask.ask === "pay" && <Paying job={job} ask={ask} />}
      <button type="button" class="button quiet" onClick={() => job.leave()}>
        Cancel
      </button>
    </section>
  );
}
