// The screen on which a puzzle is solved.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { replaceAddress } from "../../../app/route.ts";
import type { LaserCatalogue } from "../../../engine/types.ts";
import { Later } from "../Later.tsx";
import { openPuzzle } from "../opening.ts";
import { Pending } from "../Pending.tsx";
import { placeOf } from "../places.ts";
import { prepareToClaim } from "../proofs/claiming.ts";
import { useWork } from "../use-work.ts";
import { Heading } from "./Heading.tsx";
import { Onward } from "./Onward.tsx";
import { Solved } from "./Solved.tsx";
import { Sitting } from "./sitting.ts";
import { Workbench } from "./Workbench.tsx";

interface Props {
  /** A puzzle's name, a grade, or nothing for the campaign's next puzzle. */
  wish: string;
  catalogue: LaserCatalogue;
  /** Whether an author is trying out a draft. */
  isTest?: boolean;
}

export function PlayPage({ wish, catalogue, isTest = false }: Props): JSX.Element {
  const [round, setRound] = useState({ wish, number: 0 });
  const work = useWork(`${round.number}`, async (own) =>
    Sitting.open(await openPuzzle(round.wish, own), isTest),
  );
  const entry = work.state === "done" ? work.value.opened.entry : undefined;

  // A reload should show this same puzzle, also once it is solved.
  useEffect(() => {
    if (entry && (wish === "" || wish === entry.grade)) replaceAddress(placeOf(entry.name));
  }, [entry, wish]);

  if (work.state !== "done") {
    return (
      <Pending work={work} doing="Setting up the puzzle" failure="This puzzle cannot be opened" />
    );
  }
  const again = (): void =>
    setRound({ wish: work.value.opened.entry.name, number: round.number + 1 });
  return <Play sitting={work.value} catalogue={catalogue} isTest={isTest} onAgain={again} />;
}

interface PlayProps {
  sitting: Sitting;
  catalogue: LaserCatalogue;
  isTest: boolean;
  onAgain(): void;
}

function Play({ sitting, catalogue, isTest, onAgain }: PlayProps): JSX.Element {
  const result = sitting.result.value;
  const hasBegun = sitting.canUndo;

  useEffect(() => {
    if (hasBegun) prepareToClaim();
  }, [hasBegun]);

  return (
    <Workbench
      sitting={sitting}
      catalogue={catalogue}
      head={<Heading opened={sitting.opened} isTest={isTest} />}
      solved={
        result && <Solved sitting={sitting} result={result} isTest={isTest} onAgain={onAgain} />
      }
    >
      {!isTest && (
        <Later>
          <Onward opened={sitting.opened} isSolved={result !== undefined} />
        </Later>
      )}
    </Workbench>
  );
}
