// Everything under #/lasers: a puzzle, a proof, the list of puzzles, the editor or bounties.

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

interface Props {
  path: string;
  catalogue: LaserCatalogue;
}

/** Only a visitor who looks at bounties loads the code for wallets and chains. */
function LazyBounties({ path, catalogue }: Props): JSX.Element {
  const work = useWork("bounties", () => import("./bounties/Bounties.tsx"));
  if (work.state !== "done") {
    return <Pending work={work} doing="Loading the bounties" failure="Bounties cannot be loaded" />;
  }
  const { Bounties } = work.value;
  return <Bounties parts={partsOf(path).slice(1)} catalogue={catalogue} />;
}

function Place({ path, catalogue }: Props): JSX.Element {
  const [first = "", second] = partsOf(path);
  if (first === "puzzles") return <ListPage />;
  if (first === "bounties") return <LazyBounties path={path} catalogue={catalogue} />;
  if (first === "editor" && second) return <PlayPage wish={second} catalogue={catalogue} isTest />;
  if (first === "editor") return <EditorPage catalogue={catalogue} />;
  if (second) return <ProofPage wish={first} proof={second} />;
  return <PlayPage wish={first} catalogue={catalogue} />;
}
