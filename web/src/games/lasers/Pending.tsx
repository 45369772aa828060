// Stands in for a screen that is still being prepared, or that could not be.

import type { JSX } from "preact";
import { Message } from "../../ui/Message.tsx";
import { ProgressBar } from "../../ui/ProgressBar.tsx";
import { LIST } from "./places.ts";
import type { Work } from "./use-work.ts";

interface Props {
  work: Work<unknown>;
  /** What is under way. */
  doing: string;
  /** The heading if it fails. */
  failure: string;
}

export function Pending({ work, doing, failure }: Props): JSX.Element {
  if (work.state !== "failed") {
    return (
      <div class="laser-pending">
        <h1 class="visually-hidden">Lasers</h1>
        <ProgressBar label={doing} />
      </div>
    );
  }
  return (
    <Message icon="warning" title={failure}>
      <p>{work.reason}</p>
      <a class="button primary" href={LIST}>
        All puzzles
      </a>
      <button type="button" class="button quiet" onClick={() => location.reload()}>
        Try again
      </button>
    </Message>
  );
}
