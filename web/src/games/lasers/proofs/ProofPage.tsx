// Checks a friend's proof of a solution, and offers the puzzle to the visitor.

import type { JSX } from "preact";
import { Icon } from "../../../ui/Icon.tsx";
import { Notice } from "../../../ui/Notice.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { useTitle } from "../../../ui/title.ts";
import { Frame } from "../board/Board.tsx";
import { Picture } from "../board/Picture.tsx";
import { Later } from "../Later.tsx";
import { openPuzzle, startingScene } from "../opening.ts";
import { Pending } from "../Pending.tsx";
import { placeOf } from "../places.ts";
import { Title } from "../Title.tsx";
import { useWork } from "../use-work.ts";
import { ProofFacts } from "./ProofFacts.tsx";
import "./proofs.css";

export function ProofPage({ wish, proof }: { wish: string; proof: string }): JSX.Element {
  const work = useWork(wish, async (own) => {
    const opened = await openPuzzle(wish, own);
    return { ...opened, scene: await startingScene(opened.puzzle) };
  });
  if (work.state !== "done") {
    return (
      <Pending work={work} doing="Setting up the puzzle" failure="This proof cannot be checked" />
    );
  }
  const { entry, puzzle, scene } = work.value;
  return (
    <div class="laser-screen">
      <div class="laser-head">
        <Title above="Somebody sent you a proof">{puzzle.title}</Title>
      </div>
      <div class="laser-stage" role="img" aria-label="The puzzle's board, with no piece placed">
        <Frame scene={scene}>
          <Later>
            <Picture scene={scene} />
          </Later>
        </Frame>
      </div>
      <div class="laser-side stack">
        <div class="card stack">
          <Check puzzle={puzzle.text} proof={proof} />
          <a class="button primary" href={placeOf(entry.name)}>
            Try it yourself
          </a>
        </div>
      </div>
    </div>
  );
}

function Check({ puzzle, proof }: { puzzle: string; proof: string }): JSX.Element {
  useTitle("A proof of a solution");
  const work = useWork(proof, async (own) => {
    const started = performance.now();
    const solver = await own.ask("laser_verify", { puzzle, proof });
    return { solver, milliseconds: performance.now() - started };
  });
  return (
    <div>
      {work.state === "working" && <ProgressBar label="Checking the proof" />}
      {work.state === "failed" && (
        <Notice tone="error">
          <b>This link does not show that the puzzle was solved.</b> {work.reason}
        </Notice>
      )}
      <div class="laser-verdict" aria-live="polite">
        {work.state === "done" && <Holds solver={work.value.solver} />}
      </div>
      {work.state === "done" && (
        <ProofFacts text={proof} work="Checked in" milliseconds={work.value.milliseconds} />
      )}
    </div>
  );
}

function Holds({ solver }: { solver: string }): JSX.Element {
  return (
    <>
      <h2>
        <Icon name="shield" /> The proof holds
      </h2>
      <p>
        This puzzle was solved by {solver ? <bdi>{solver}</bdi> : "somebody who gave no name"}. The
        proof tells you nothing about where the pieces go.
      </p>
      {solver && <p class="muted small">Whoever has a solution can choose any name.</p>}
    </>
  );
}
