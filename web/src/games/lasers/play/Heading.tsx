// A puzzle's title and its place in its series, with the ways to its neighbours and to its link.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../../../ui/Icon.tsx";
import type { Opened } from "../opening.ts";
import { EDITOR, placeOf } from "../places.ts";
import { SharePuzzle } from "../SharePuzzle.tsx";
import { Title } from "../Title.tsx";

export function Heading({ opened, isTest }: { opened: Opened; isTest: boolean }): JSX.Element {
  const [isSharing, setSharing] = useState(false);
  const { entry, puzzle, previous, following } = opened;

  if (isTest) {
    return (
      <div class="laser-head">
        <Title above="Test play">{puzzle.title}</Title>
        <a class="button" href={EDITOR}>
          <Icon name="edit" />
          Edit
        </a>
      </div>
    );
  }
  return (
    <div class="laser-head">
      <Title above={entry.best ? `${seriesOf(opened)}, solved` : seriesOf(opened)}>
        {puzzle.title}
      </Title>
      {previous && (
        <a class="button quiet icon-only" href={placeOf(previous)} aria-label="Previous puzzle">
          <Icon name="previous" />
        </a>
      )}
      {following && (
        <a class="button quiet icon-only" href={placeOf(following)} aria-label="Following puzzle">
          <Icon name="next" />
        </a>
      )}
      <button
        type="button"
        class="button quiet icon-only"
        aria-label="Share this puzzle"
        onClick={() => setSharing(true)}
      >
        <Icon name="share" />
      </button>
      {isSharing && <SharePuzzle text={puzzle.text} onClose={() => setSharing(false)} />}
    </div>
  );
}

function seriesOf({ entry, campaign, today }: Opened): string {
  switch (entry.series) {
    case "campaign":
      return `Puzzle ${entry.name} of ${campaign}`;
    case "daily":
      return entry.name === today ? "Today's puzzle" : "An earlier day";
    case "generated":
      return "Random puzzle";
    case "custom":
      return "Shared puzzle";
  }
}
