// What the players say to each other, from a fixed list of phrases.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { desk } from "../engine/desk.ts";
import type { Answers, Command, Remark, Snapshot } from "../engine/types.ts";
import { RecentLines, useAnnouncements } from "./Story.tsx";
import { isolated } from "./verdict.ts";

type Phrases = Answers["phrases"];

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
      return `${name}: ${phrases.find(([phrase]) => phrase === remark.phrase)?.[1] ?? "…"}`;
  }
}

export function Talk({ snapshot, command }: Props): JSX.Element | null {
  const [phrases, setPhrases] = useState<Phrases>([]);
  const lines = snapshot.remarks.map((remark) => lineOf(remark, snapshot, phrases));
  useAnnouncements(lines);
  useEffect(() => void desk.ask("phrases", null).then(setPhrases, () => setPhrases([])), []);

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
