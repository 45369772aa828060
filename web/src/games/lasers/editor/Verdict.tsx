// Says whether a draft is a puzzle and whether the bot can solve it, and offers to test and share it.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LaserVerdict } from "../../../engine/types.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { counted, grouped, sentence } from "../../../ui/words.ts";
import { OfferLink } from "../OfferLink.tsx";
import { EDITOR } from "../places.ts";
import { SharePuzzle } from "../SharePuzzle.tsx";
import { useWork } from "../use-work.ts";
import type { Drafting } from "./drafting.ts";

/** How long a board must stay as it is before the bot starts on it. */
const PAUSE_MS = 300;

export function Verdict({ drafting }: { drafting: Drafting }): JSX.Element {
  const [isSharing, setSharing] = useState(false);
  const { outcome } = drafting.edited;
  return (
    <section class="laser-check card stack" aria-label="Verdict">
      <div aria-live="polite">
        {outcome.state === "whole" ? (
          <Search board={outcome.board} />
        ) : (
          <Finding isGood={false}>This is no puzzle yet. {sentence(outcome.cause)}</Finding>
        )}
      </div>
      {outcome.state === "whole" && (
        <div class="row">
          <a class="button" href={`${EDITOR}/${outcome.text}`}>
            <Icon name="play" />
            Test play
          </a>
          <button type="button" class="button primary" onClick={() => setSharing(true)}>
            <Icon name="share" />
            Share
          </button>
          <OfferLink puzzle={outcome.text} />
          {isSharing && <SharePuzzle text={outcome.text} onClose={() => setSharing(false)} />}
        </div>
      )}
    </section>
  );
}

function Search({ board }: { board: string }): JSX.Element {
  const work = useWork(board, async (own, _, unwanted) => {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    unwanted.throwIfAborted();
    return own.ask("laser_search", board);
  });
  if (work.state === "working") return <ProgressBar label="The bot is looking for a solution" />;
  if (work.state === "failed") return <Finding isGood={false}>{work.reason}</Finding>;
  const found = work.value;
  return (
    <>
      <Finding isGood={found.verdict === "solved"}>{wordsFor(found)}</Finding>
      {found.verdict === "solved" && (
        <details class="small">
          <summary>The bot's solution</summary>
          {sentence(found.solution)}
        </details>
      )}
    </>
  );
}

function wordsFor(found: LaserVerdict): string {
  switch (found.verdict) {
    case "solved":
      return `It can be solved with ${counted(found.pieces, "piece")}. The bot found that at try ${grouped(found.tries)}.`;
    case "impossible":
      return "It cannot be solved with the pieces that the solver gets.";
    case "too_hard":
      return `The bot gave up. Any solution has ${counted(found.pieces, "piece")} or more, so test it yourself.`;
  }
}

function Finding({
  isGood,
  children,
}: {
  isGood: boolean;
  children: string | string[];
}): JSX.Element {
  return (
    <p class={isGood ? "laser-finding is-good" : "laser-finding"}>
      <Icon name={isGood ? "check" : "warning"} />
      {children}
    </p>
  );
}
