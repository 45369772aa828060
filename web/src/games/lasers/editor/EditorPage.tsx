// The screen on which a puzzle is made.

import type { JSX } from "preact";
import type { LaserCatalogue } from "../../../engine/types.ts";
import { Notice } from "../../../ui/Notice.tsx";
import { useTitle } from "../../../ui/title.ts";
import { Board, Carried } from "../board/Board.tsx";
import { letterOf, PAINT } from "../board/colours.ts";
import { Status } from "../board/Status.tsx";
import { Controls, Tray } from "../board/Tray.tsx";
import { useHands } from "../board/use-hands.ts";
import { Later } from "../Later.tsx";
import { Pending } from "../Pending.tsx";
import { LIST } from "../places.ts";
import { KeyList } from "../play/Legend.tsx";
import { Title } from "../Title.tsx";
import { useWork } from "../use-work.ts";
import { Drafting } from "./drafting.ts";
import { Files } from "./Files.tsx";
import { Settings } from "./Settings.tsx";
import { Verdict } from "./Verdict.tsx";
import "./EditorPage.css";

export function EditorPage({ catalogue }: { catalogue: LaserCatalogue }): JSX.Element {
  const work = useWork("draft", () => Drafting.open(catalogue));
  if (work.state === "done") return <Editor drafting={work.value} catalogue={catalogue} />;
  return <Pending work={work} doing="Opening the editor" failure="The editor cannot be opened" />;
}

interface Props {
  drafting: Drafting;
  catalogue: LaserCatalogue;
}

function Editor({ drafting, catalogue }: Props): JSX.Element {
  const { hands, dragging } = useHands(drafting);
  useTitle("Puzzle editor");
  return (
    <div class="laser-screen laser-editor">
      <div class="laser-head">
        <Title above="Lasers">Puzzle editor</Title>
        <a class="button quiet" href={LIST}>
          All puzzles
        </a>
      </div>
      <div class="laser-stage">
        <Board hands={hands} dragging={dragging} />
      </div>
      <div class="laser-side stack">
        {!drafting.isSaved.value && (
          <Notice tone="warning">
            This browser does not save your draft. Download it before you leave.
          </Notice>
        )}
        <Later>
          <div class="laser-bench card stack">
            <Status hands={hands} dragging={dragging} />
            <Tray hands={hands} dragging={dragging} />
            <Colours drafting={drafting} catalogue={catalogue} />
            <Controls hands={hands} />
          </div>
        </Later>
        <Later>
          <Verdict drafting={drafting} />
        </Later>
        <Later>
          <Settings drafting={drafting} hands={hands} catalogue={catalogue} />
          <Files drafting={drafting} hands={hands} />
          <details>
            <summary>Keys</summary>
            <KeyList />
          </details>
        </Later>
      </div>
      <Carried dragging={dragging} />
    </div>
  );
}

function Colours({ drafting, catalogue }: Props): JSX.Element {
  return (
    <fieldset class="laser-colours" aria-label="Colour of sources, targets and filters">
      {catalogue.colours.map(({ colour }) => (
        <label key={colour}>
          <input
            type="radio"
            name="laser-colour"
            aria-label={colour}
            checked={colour === drafting.colour.value}
            onChange={() => {
              drafting.colour.value = colour;
            }}
          />
          <b style={{ background: PAINT[colour] }}>{letterOf(colour)}</b>
        </label>
      ))}
    </fieldset>
  );
}
