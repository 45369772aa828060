// One bounty in a list, with a picture of its board.

import type { ComponentChildren, JSX } from "preact";
import type { BountyRow } from "../../../engine/types.ts";
import { Picture } from "../board/Picture.tsx";
import { Later } from "../Later.tsx";
import { startingScene } from "../opening.ts";
import { bountyPlace } from "../places.ts";
import { useWork } from "../use-work.ts";
import { Prize, Prospects } from "./Facts.tsx";

export function Thumbnail({ puzzle }: { puzzle: string | null }): JSX.Element {
  const work = useWork(`${puzzle}`, async () => puzzle && startingScene({ text: puzzle }));
  return (
    <div class="bounty-thumbnail">
      {work.state === "done" && work.value && (
        <Later>
          <Picture scene={work.value} isSmall />
        </Later>
      )}
    </div>
  );
}

interface Props {
  row: BountyRow;
  /** Whether its list checks the authors' proofs. */
  isChecked?: boolean;
  /** What can be done with it. */
  children?: ComponentChildren;
}

export function BountyCard({ row, isChecked = false, children }: Props): JSX.Element {
  return (
    <li class="bounty-card card">
      <Thumbnail puzzle={row.puzzle} />
      <div class="bounty-card-text">
        <a href={bountyPlace(row.chain_id, row.number)}>
          {row.number}. <bdi>{row.title}</bdi>
        </a>
        <Prize row={row} />
        {isChecked && <Prospects row={row} />}
      </div>
      {children && <div class="bounty-card-actions row">{children}</div>}
    </li>
  );
}
