// What the players say to each other, from a fixed list of phrases.

import type { JSX } from "preact";
import type { Command, Remark, Snapshot } from "../engine/types.ts";
import { type Phrases, textOf, usePhrases } from "./phrases.ts";
import { RecentLines, useAnnouncements } from "./Story.tsx";
import { isolated } from "./verdict.ts";

interface Props {
  snapshot: Snapshot;
  /** Sends a command. It is false for somebody who may only listen. */
  command: ((command: Command) => void) | false;
}

function lineOf(remark: Remark, snapshot: Snapshot, phrases: Phrases): string {
  const name = isolated(snapshot.seats[remark.seat]?.name ?? "");
  switch (remark.kind) {
    case "joined":
      return `${name} joined.`;
    case "left":
      return `${name} left.`;
    case "rematch":
      return `${name} asked for a rematch.`;
    case "said":
      return `${name}: ${textOf(remark.phrase, phrases)}`;
  }
}

export function Talk({ snapshot, command }: Props): JSX.Element | null {
  const phrases = usePhrases();
  const lines = snapshot.remarks.map((remark) => lineOf(remark, snapshot, phrases));
  useAnnouncements(lines);

  if (!command && lines.length === 0) return null;
  return (
    <section class="panel card stack" aria-labelledby="talk-title">
      <h2 id="talk-title">Table talk</h2>
      {command && (
        <div class="phrases row">
          {phrases.map(([phrase, text]) => (
            <button
              key={phrase}
              type="button"
              class="button"
              onClick={() => command({ command: "say", phrase })}
            >
              {text}
            </button>
          ))}
        </div>
      )}
      {lines.length > 0 && <RecentLines lines={lines} />}
    </section>
  );
}
