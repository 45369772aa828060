// The hint, what the pieces of this puzzle do, how its colours mix, and the controls.

import { Fragment, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { LaserCatalogue, LaserColour, LaserTool } from "../../../engine/types.ts";
import { capitalised } from "../../../ui/words.ts";
import { letterOf, PAINT } from "../board/colours.ts";
import { KEYS } from "../board/keys.ts";
import { PieceTile } from "../board/PieceArt.tsx";
import type { Sitting } from "./sitting.ts";
import "./Legend.css";

interface Props {
  sitting: Sitting;
  catalogue: LaserCatalogue;
}

export function Legend({ sitting, catalogue }: Props): JSX.Element {
  // A puzzle's kinds of pieces are the same from its start to its end.
  return useMemo(() => {
    const onBoard = sitting.scene.squares.flatMap(({ piece }) => piece ?? []);
    const pieces: LaserTool[] = [...sitting.supplies.map(({ tool }) => tool), ...onBoard];
    const kinds = [...new Set(pieces.map(({ kind }) => kind))];
    const colours = new Set(pieces.flatMap(({ colour }) => colour ?? []));
    return (
      <section class="laser-legend" aria-label="Legend">
        <p>{sitting.opened.puzzle.hint || catalogue.goal}</p>
        <ul class="plain-list">
          {kinds.map((kind) => (
            <li key={kind}>
              <PieceTile
                kind={kind}
                colour={pieces.find((piece) => piece.kind === kind)?.colour ?? null}
              />
              <p>
                <b>{capitalised(kind)}.</b>{" "}
                {catalogue.kinds.find((known) => known.kind === kind)?.effect}
              </p>
            </li>
          ))}
        </ul>
        {colours.size > 1 && <Mixes colours={catalogue.colours} />}
        <HowToPlay goal={catalogue.goal} />
      </section>
    );
  }, [sitting, catalogue]);
}

function Mixes({ colours }: { colours: LaserColour[] }): JSX.Element {
  const mixed = colours.filter(({ parts }) => parts.length > 1);
  return (
    <div class="laser-mixes">
      {mixed.map(({ colour, parts }) => (
        <span key={colour} role="img" aria-label={`${parts.join(" and ")} make ${colour}`}>
          {[...parts, colour].map((shown, at) => (
            <Fragment key={shown}>
              {at === parts.length && "="}
              <b style={{ background: PAINT[shown] }}>{letterOf(shown)}</b>
            </Fragment>
          ))}
        </span>
      ))}
    </div>
  );
}

function HowToPlay({ goal }: { goal: string }): JSX.Element {
  return (
    <details>
      <summary>How to play</summary>
      <div class="stack">
        <p>{goal}</p>
        <p>
          Drag a piece onto the board, or tap a square to put the chosen one there. Tap your piece
          to turn it, and drag it off the board to take it back.
        </p>
        <KeyList />
      </div>
    </details>
  );
}

export function KeyList(): JSX.Element {
  return (
    <dl class="laser-facts">
      {KEYS.map(([key, effect]) => (
        <Fragment key={key}>
          <dt>{key}</dt>
          <dd>{effect}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
