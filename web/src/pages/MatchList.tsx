// Some of the visitor's own matches, each with the way back into it.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { type Entry, forgetMatch } from "../app/history.ts";
import { GAME_NAMES } from "../app/plan.ts";
import type { Outcome } from "../engine/types.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { rescueFocus } from "../ui/focus.ts";
import { Icon } from "../ui/Icon.tsx";
import { counted, listed } from "../ui/words.ts";
import { GameArt } from "./GameArt.tsx";
import "./MatchList.css";

const ROWS_SHOWN = 3;
const OUTCOMES: Record<Outcome, string> = { won: "Won", drew: "Drawn", lost: "Lost" };
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function ago(time: number): string {
  const age = Date.now() - time;
  const [unit, length] = UNITS.find(([, length]) => age >= length) ?? [];
  return unit && length ? `${counted(Math.floor(age / length), unit)} ago` : "just now";
}

function RemoveButton({ id, name }: { id: string; name: string }): JSX.Element {
  const [isAsking, setIsAsking] = useState(false);

  function remove(): void {
    forgetMatch(id);
    requestAnimationFrame(rescueFocus);
  }

  return (
    <>
      <button
        type="button"
        class="button quiet icon-only"
        aria-label={`Remove: ${name}`}
        onClick={() => setIsAsking(true)}
      >
        <Icon name="trash" />
      </button>
      {isAsking && (
        <Dialog title="Remove this match?" onClose={() => setIsAsking(false)}>
          <p>It is not over, and will no longer be listed here.</p>
          <button type="button" class="button danger" onClick={remove}>
            Remove
          </button>
        </Dialog>
      )}
    </>
  );
}

function Row({ entry }: { entry: Entry }): JSX.Element {
  const { id, isFinished, outcome } = entry;
  const name = entry.title ?? GAME_NAMES[entry.screen];
  const others = listed(entry.names.filter((_, seat) => seat !== entry.seat));
  const ending = outcome ? OUTCOMES[outcome] : "Ended";
  return (
    <li class="match-row card">
      <a href={`#/${isFinished ? "replay" : "match"}/${id}`}>
        <GameArt game={entry.screen} />
        <span>
          <span class="visually-hidden">{isFinished ? "Replay" : "Continue"} </span>
          <strong>{name}</strong>{" "}
          <span class="muted small">
            {isFinished ? `${ending} against` : "Against"} <bdi>{others}</bdi>,{" "}
            <span class="match-age">{ago(entry.changedAt)}</span>
          </span>
        </span>
        <Icon name={isFinished ? "play" : "next"} />
      </a>
      {!isFinished && <RemoveButton id={id} name={name} />}
    </li>
  );
}

export function MatchList({
  title,
  entries,
}: {
  title: string;
  entries: Entry[];
}): JSX.Element | null {
  const [showsAll, setShowsAll] = useState(false);
  const titleId = useId();
  if (entries.length === 0) return null;
  return (
    <section class="match-list" aria-labelledby={titleId}>
      <div class="row">
        <h2 id={titleId}>{title}</h2>
        {entries.length > ROWS_SHOWN && (
          <button type="button" class="button quiet" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `Show all ${entries.length}`}
          </button>
        )}
      </div>
      <ul class="plain-list">
        {entries.slice(0, showsAll ? undefined : ROWS_SHOWN).map((entry) => (
          <Row key={entry.id} entry={entry} />
        ))}
      </ul>
    </section>
  );
}
