// What a visitor sees on solving a puzzle: a few sparks, the figures, the proof and the way on.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LaserKept } from "../../../engine/types.ts";
import { useFocusOnArrival } from "../../../ui/focus.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { counted } from "../../../ui/words.ts";
import { PAINT } from "../board/colours.ts";
import { OfferLink } from "../OfferLink.tsx";
import { EDITOR, placeOf } from "../places.ts";
import { Claim } from "../proofs/Claim.tsx";
import { ProveDialog } from "../proofs/ProveDialog.tsx";
import type { Sitting } from "./sitting.ts";
import "./Solved.css";

const SPARKS = 28;

interface Props {
  sitting: Sitting;
  result: LaserKept;
  isTest: boolean;
  onAgain(): void;
}

export function Solved({ sitting, result, isTest, onAgain }: Props): JSX.Element {
  const [isProving, setProving] = useState(false);
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const { pieces, moves, time, better, streak, next } = result;

  return (
    <section class="laser-solved card stack">
      <div>
        <h2 ref={heading} tabIndex={-1}>
          Solved!
        </h2>
        <p class="muted">
          {counted(pieces, "piece")}, {counted(moves, "move")}, {time}
        </p>
        {better && <p class="muted small">Your best: {better}</p>}
        {streak !== null && streak > 1 && <p class="laser-streak">{streak} days in a row</p>}
      </div>
      {isTest ? (
        <a class="button primary" href={EDITOR}>
          Back to the editor
        </a>
      ) : (
        <a class="button primary" href={placeOf(next.name)}>
          Next: {next.title}
          <Icon name="next" />
        </a>
      )}
      {isTest && <OfferLink puzzle={sitting.opened.puzzle.text} pieces={sitting.attempt.pieces} />}
      <div class="row">
        <button type="button" class="button" onClick={() => setProving(true)}>
          Prove it to a friend
        </button>
        <button type="button" class="button quiet" onClick={onAgain}>
          Play again
        </button>
      </div>
      <Claim attempt={sitting.attempt} />
      {isProving && (
        <ProveDialog
          opened={sitting.opened}
          attempt={sitting.attempt}
          onClose={() => setProving(false)}
        />
      )}
    </section>
  );
}

/** One burst of the seven colours over the board. */
export function Sparks(): JSX.Element {
  const paints = Object.values(PAINT);
  const sparks = Array.from({ length: SPARKS }, (_, at) => ({
    color: paints[at % paints.length],
    rotate: `${(360 * at) / SPARKS}deg`,
    "--reach": `${30 + 12 * (at % 3)}cqmin`,
    animationDelay: `${60 * (at % 4)}ms`,
  }));
  return (
    <div class="laser-sparks" aria-hidden="true">
      {sparks.map((style) => (
        <i key={style.rotate} style={style} />
      ))}
    </div>
  );
}
