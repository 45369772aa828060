// Everything under #/lasers/bounties: a chain's list, one bounty, or the offer of a new one.

import type { JSX } from "preact";
import type { LaserCatalogue } from "../../../engine/types.ts";
import { useChains } from "../../../stakes/chains.ts";
import { Message } from "../../../ui/Message.tsx";
import { Pending } from "../Pending.tsx";
import { LIST } from "../places.ts";
import { BountyList } from "./BountyList.tsx";
import { BountyPage } from "./BountyPage.tsx";
import { OfferPage } from "./OfferPage.tsx";
import "./bounties.css";

interface Props {
  /** A chain's id and a bounty's number, or `new` and a puzzle's text. Either may be left out. */
  parts: string[];
  catalogue: LaserCatalogue;
}

export function Bounties({ parts: [first, second], catalogue }: Props): JSX.Element {
  const chains = useChains();
  if (!chains)
    return <Pending work={{ state: "working" }} doing="Loading the bounties" failure="" />;
  if (first === "new" && second && chains.length > 0) return <OfferPage wish={second} />;
  const chain = first ? chains.find(({ id }) => String(id) === first) : chains[0];
  if (!chain) {
    return (
      <Nothing title="No bounties here">
        This site does not reach the chain that they are on.
      </Nothing>
    );
  }
  if (!second) return <BountyList chain={chain} chains={chains} />;
  if (!/^\d{1,15}$/.test(second)) {
    return <Nothing title="No such bounty">A bounty's link ends with its number.</Nothing>;
  }
  return <BountyPage chainId={chain.id} number={Number(second)} catalogue={catalogue} />;
}

function Nothing({ title, children }: { title: string; children: string }): JSX.Element {
  return (
    <Message icon="warning" title={title}>
      <p>{children}</p>
      <a class="button primary" href={LIST}>
        All puzzles
      </a>
    </Message>
  );
}
