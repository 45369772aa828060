// The campaign at a glance, and the ways to the other puzzles.

import type { JSX } from "preact";
import { Icon } from "../../../ui/Icon.tsx";
import { standingOf, useList } from "../list/use-list.ts";
import type { Opened } from "../opening.ts";
import { EDITOR, LIST, placeOf } from "../places.ts";
import "./Onward.css";

export function Onward({ opened, isSolved }: { opened: Opened; isSolved: boolean }): JSX.Element {
  const work = useList(`${isSolved}`);
  const list = work.state === "done" && opened.entry.series === "campaign" ? work.value : undefined;
  return (
    <nav class="laser-onward" aria-label="More puzzles">
      {list && (
        <ol class="plain-list">
          {list.entries
            .filter(({ series }) => series === "campaign")
            .map((entry) => (
              <li key={entry.name}>
                <a
                  href={placeOf(entry.name)}
                  class={entry.best ? "is-solved" : undefined}
                  aria-label={`${entry.name}, ${entry.title}, ${standingOf(entry, list)}`}
                  aria-current={entry.name === opened.entry.name ? "page" : undefined}
                >
                  {entry.name}
                  {entry.best && <Icon name="check" />}
                </a>
              </li>
            ))}
        </ol>
      )}
      <div class="row">
        <a class="button" href={LIST}>
          All puzzles
        </a>
        <a class="button" href={placeOf("daily")}>
          Daily
        </a>
        <a class="button" href={EDITOR}>
          Editor
        </a>
      </div>
    </nav>
  );
}
