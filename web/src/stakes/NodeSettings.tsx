// Lets the visitor name nodes of their own for a chain, which stand in for the site's.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { announce } from "../ui/announce.ts";
import { type Chain, ownNodes, useChains } from "./chains.ts";
import { restartStakes } from "./service.ts";
import "../pages/RelaySettings.css";

/** The addresses that the page's content security policy lets it reach. */
const REACHABLE = /^((https|wss):\/\/\S+|(http|ws):\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/\S*)?)$/;

function ChainNodes({ chain }: { chain: Chain }): JSX.Element {
  const [typed, setTyped] = useState(ownNodes.value[chain.id]?.join(" ") ?? "");
  const [problem, setProblem] = useState<string | null>(null);
  const problemId = useId();

  function save(event: Event): void {
    event.preventDefault();
    const nodes = typed.split(/\s+/).filter(Boolean);
    const wrong = nodes.find((node) => !REACHABLE.test(node) || !URL.canParse(node));
    setProblem(wrong ? `“${wrong}” is no address that starts with https:// or wss://.` : null);
    if (wrong) return;
    ownNodes.set({ ...ownNodes.value, [chain.id]: nodes });
    restartStakes();
    announce("Saved");
  }

  const isSaved = typed === (ownNodes.value[chain.id]?.join(" ") ?? "");
  return (
    <form class="relay-adder" onSubmit={save}>
      <label class="field">
        Your own node for {chain.name}
        <input
          value={typed}
          placeholder={chain.nodes.join(" ")}
          inputMode="url"
          autocapitalize="none"
          aria-invalid={problem !== null}
          aria-describedby={problemId}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="button" disabled={isSaved}>
        Save
      </button>
      <p id={problemId} class="field-problem" role="alert">
        {problem}
      </p>
    </form>
  );
}

export default function NodeSettings(): JSX.Element {
  const chains = useChains();
  return (
    <div class="relay-settings stack">
      <p class="muted small">
        {chains?.length === 0
          ? "This site offers no stakes."
          : "The page reads a chain through a node, and believes it. Name several with spaces between them, and any one may fail or lie. Matches go on through a change, and an open offer ends."}
      </p>
      {chains?.map((chain) => (
        <ChainNodes key={chain.id} chain={chain} />
      ))}
    </div>
  );
}
