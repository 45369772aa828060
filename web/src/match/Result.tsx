// How the player's match has ended, and what can follow it.

import type { ComponentChildren, JSX } from "preact";
import type { MatchInfo, RematchStatus, Snapshot } from "../engine/types.ts";
import { CopyButton } from "../ui/CopyButton.tsx";
import { useFocusOnArrival } from "../ui/focus.ts";
import { Icon } from "../ui/Icon.tsx";
import { Notice } from "../ui/Notice.tsx";
import { linkTo } from "../ui/ShareLink.tsx";
import { SharedResult } from "./SharedResult.tsx";
import type { Running } from "./state.ts";
import { dropOut, headline, isolated } from "./verdict.ts";
import "./Result.css";

/** For each state of the wish for a rematch: the button's label, and a line under it. */
const REMATCH: Record<RematchStatus, [label: string, note: string]> = {
  impossible: ["Rematch", "A rematch needs everybody at the table."],
  possible: ["Rematch", ""],
  offered: ["Accept rematch", "You have been asked for a rematch."],
  asked: ["Rematch", "You have asked for a rematch, and wait for an answer."],
  agreed: ["Rematch", "The rematch is starting."],
};

interface Props {
  runner: Running;
  info: MatchInfo;
  snapshot: Snapshot;
}

function Sequels({ runner, info, snapshot }: Props): JSX.Element {
  const status = (!runner.hasEnded && snapshot.aftermath?.rematch) || "impossible";
  const [label, note] = REMATCH[status];
  const isAgainstPeople = info.part !== "practice";
  const replays = info.part === "staked" ? "#/stakes/replay" : "#/replay";
  const canAsk = status === "possible" || status === "offered";
  // The daily word is played once, and what follows it is an ordinary word.
  const again = info.title ? "Another word" : "Play again";

  function ask(): void {
    if (canAsk) runner.command({ command: isAgainstPeople ? "rematch" : "play_again" });
  }

  return (
    <>
      <div class="row">
        {info.shared_result && (
          <CopyButton
            text={`${info.shared_result}\n${linkTo("/play/daily-word")}`}
            label="Copy result"
            class="button primary"
          />
        )}
        <button
          type="button"
          class={info.shared_result ? "button" : "button primary"}
          aria-disabled={!canAsk}
          onClick={ask}
        >
          <Icon name="rotate" />
          {isAgainstPeople ? label : again}
        </button>
        {runner.keepsMatches && (
          <a class="button" href={`${replays}/${info.id}`}>
            <Icon name="play" />
            Replay
          </a>
        )}
      </div>
      {isAgainstPeople && (
        <p class="rematch-note muted small" role="status">
          {note}
        </p>
      )}
    </>
  );
}

export function Result({
  children,
  ...props
}: Props & { children?: ComponentChildren }): JSX.Element {
  const { info, snapshot } = props;
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const { figures = [], revelations = [] } = snapshot.aftermath ?? {};
  const dropOuts = snapshot.seats.flatMap((seat) =>
    dropOut(seat) ? [`${isolated(seat.name)} ${dropOut(seat)}.`] : [],
  );
  return (
    <section class="result card stack" data-outcome={info.outcome} aria-label="Result">
      <div>
        <h2 ref={heading} tabIndex={-1}>
          {headline(snapshot)}
        </h2>
        {dropOuts.length > 0 && <p class="muted">{dropOuts.join(" ")}</p>}
      </div>
      {children}
      {figures.length > 0 && (
        <dl class="figures">
          {figures.map(({ name, value }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {info.shared_result && <SharedResult text={info.shared_result} />}
      <Sequels {...props} />
      {revelations.map(({ seat, holds, text }) =>
        holds ? (
          <p key={seat} class="muted small">
            {text}
          </p>
        ) : (
          <Notice key={seat} tone="warning">
            {text}
          </Notice>
        ),
      )}
    </section>
  );
}
