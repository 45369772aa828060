// Everything under #/lasers: a puzzle, a proof, the list of puzzles or the editor.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { route } from "../../app/route.ts";
import { desk } from "../../engine/desk.ts";
import type { LaserCatalogue } from "../../engine/types.ts";
import { EditorPage } from "./editor/EditorPage.tsx";
import { ListPage } from "./list/ListPage.tsx";
import { Pending } from "./Pending.tsx";
import { partsOf } from "./places.ts";
import { PlayPage } from "./play/PlayPage.tsx";
import { stopClaiming } from "./proofs/claiming.ts";
import { ProofPage } from "./proofs/ProofPage.tsx";
import { useWork } from "./use-work.ts";
import "./page.css";

export default function LasersPage({ path }: { path: string }): JSX.Element {
  const work = useWork("catalogue", () => desk.ask("laser_catalogue", null));
  useEffect(() => stopClaiming, []);
  return (
    <div class="lasers">
      {work.state === "done" ? (
        <Place key={route.value.visit} path={path} catalogue={work.value} />
      ) : (
        <Pending work={work} doing="Loading the game" failure="The game could not be loaded" />
      )}
    </div>
  );
}

function Place({ path, catalogue }: { path: string; catalogue: LaserCatalogue }): JSX.Element {
  const [first = "", second] = partsOf(path);
  if (first === "puzzles") return <ListPage />;
  if (first === "editor" && second) return <PlayPage wish={second} catalogue={catalogue} isTest />;
  if (first === "editor") return <EditorPage catalogue={catalogue} />;
  if (second) return <ProofPage wish={first} proof={second} />;
  return <PlayPage wish={first} catalogue={catalogue} />;
}
