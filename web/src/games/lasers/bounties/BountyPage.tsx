// The screen on which one bounty's puzzle is solved and claimed.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Desk } from "../../../engine/desk.ts";
import type { BountyRow, LaserCatalogue } from "../../../engine/types.ts";
import { ExplorerLink } from "../../../stakes/Links.tsx";
import { ServiceGate } from "../../../stakes/ServiceGate.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { Icon } from "../../../ui/Icon.tsx";
import { Message } from "../../../ui/Message.tsx";
import { linkTo, ShareLink } from "../../../ui/ShareLink.tsx";
import { counted } from "../../../ui/words.ts";
import { openPuzzle } from "../opening.ts";
import { Pending } from "../Pending.tsx";
import { BOUNTIES, bountyPlace } from "../places.ts";
import { Sitting } from "../play/sitting.ts";
import { Workbench } from "../play/Workbench.tsx";
import { keepSolution, keptSolution } from "../solutions.ts";
import { Title } from "../Title.tsx";
import { useWork } from "../use-work.ts";
import { KeyProgress, KeyTrouble, useAuthorsKey } from "./AuthorsKey.tsx";
import { ClaimCard } from "./ClaimCard.tsx";
import { useLookup } from "./errand.ts";
import { Prize, Prospects } from "./Facts.tsx";
import { Steps } from "./Steps.tsx";

/** How often an open bounty is read again, so that a solver hears when somebody else has won it. */
const LOOK_EVERY_MS = 30_000;

interface Props {
  chainId: number;
  number: number;
  catalogue: LaserCatalogue;
}

export function BountyPage({ chainId, number, catalogue }: Props): JSX.Element {
  const [lookup, again] = useLookup({ errand: "show", chain_id: chainId, number });
  const [row, setRow] = useState<BountyRow>();
  const latest = lookup?.latest("listed")?.rows[0];
  const isWaiting = row?.state === "open" && !lookup?.isRunning;

  useEffect(() => {
    if (latest) setRow({ ...latest, solvable: latest.solvable ?? row?.solvable ?? null });
  }, [latest]);
  useEffect(() => {
    const timer = isWaiting ? setTimeout(again, LOOK_EVERY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isWaiting, lookup]);

  if (row?.puzzle)
    return <Opening row={row} puzzle={row.puzzle} catalogue={catalogue} onChange={again} />;
  return (
    <Message icon="coins" title={`Bounty ${number}`}>
      {row ? (
        <p>What was published is not a puzzle that this page can show.</p>
      ) : (
        <ServiceGate>
          <Steps errand={lookup} doing="Reading the bounty" onRetry={again} />
        </ServiceGate>
      )}
      <a class="button quiet" href={`${BOUNTIES}/${chainId}`}>
        All bounties
      </a>
    </Message>
  );
}

/** Opens a puzzle as the visitor left it. A solution that is laid out again must not count as a best one. */
async function sitDown(puzzle: string, own: Desk): Promise<Sitting> {
  const solution = keptSolution(puzzle);
  const sitting = await Sitting.open(await openPuzzle(puzzle, own), solution !== null);
  if (solution !== null) await sitting.layOut(solution);
  return sitting;
}

interface PlayProps {
  row: BountyRow;
  puzzle: string;
  catalogue: LaserCatalogue;
  /** Called when the bounty may have changed. */
  onChange(): void;
}

function Opening(props: PlayProps): JSX.Element {
  const work = useWork(props.puzzle, (own) => sitDown(props.puzzle, own));
  if (work.state === "done") return <Play {...props} sitting={work.value} />;
  return (
    <Pending work={work} doing="Setting up the puzzle" failure="This puzzle cannot be opened" />
  );
}

function Play({
  row,
  puzzle,
  sitting,
  catalogue,
  onChange,
}: PlayProps & { sitting: Sitting }): JSX.Element {
  const key = useAuthorsKey(row);
  const isSolved = sitting.result.value !== undefined;
  const { pieces } = sitting.attempt;

  useEffect(() => void (isSolved && keepSolution(puzzle, pieces)), [isSolved]);

  const head = (
    <div class="bounty-head stack">
      <Head row={row} />
      <div>
        <Prize row={row} />
        <Prospects row={row} />
      </div>
      <KeyTrouble row={row} fetching={key} />
    </div>
  );
  const claim = <ClaimCard row={row} pieces={pieces} fetching={key} onChange={onChange} />;
  return (
    <Workbench
      sitting={sitting}
      catalogue={catalogue}
      head={head}
      solved={isSolved ? claim : undefined}
    >
      <KeyProgress fetching={key} />
      <People row={row} />
      <a class="button quiet" href={`${BOUNTIES}/${row.chain_id}`}>
        All bounties
      </a>
    </Workbench>
  );
}

function Head({ row }: { row: BountyRow }): JSX.Element {
  const [isSharing, setSharing] = useState(false);
  const link = linkTo(bountyPlace(row.chain_id, row.number).slice(1));
  return (
    <div class="laser-head">
      <Title above={`${row.own_wallet ? "Your bounty" : "Bounty"} ${row.number}`}>
        {row.title}
      </Title>
      <button
        type="button"
        class="button quiet icon-only"
        aria-label="Share this bounty"
        onClick={() => setSharing(true)}
      >
        <Icon name="share" />
      </button>
      {isSharing && (
        <Dialog title="Share this bounty" onClose={() => setSharing(false)}>
          <ShareLink label="Link to the bounty" link={link} />
        </Dialog>
      )}
    </div>
  );
}

function People({ row }: { row: BountyRow }): JSX.Element {
  return (
    <p class="muted small">
      It was offered by <ExplorerLink chainId={row.chain_id} kind="address" hex={row.author} />
      {row.winner && (
        <>
          {" "}
          and won by <ExplorerLink chainId={row.chain_id} kind="address" hex={row.winner} />
        </>
      )}
      , and has {counted(row.solved, "solver")}.{" "}
      {row.state === "open" && "An author can claim their own bounty from another address."}
    </p>
  );
}
