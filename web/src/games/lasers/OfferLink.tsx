// The way from the editor to a bounty, on a site that has a chain.

import type { JSX } from "preact";
import { Icon } from "../../ui/Icon.tsx";
import { offerPlace } from "./places.ts";
import { keepSolution } from "./solutions.ts";
import { useHasChains } from "./use-has-chains.ts";

interface Props {
  /** The puzzle's text. */
  puzzle: string;
  /** The author's own solution, which is needed if the bot finds none. */
  pieces?: string;
}

export function OfferLink({ puzzle, pieces }: Props): JSX.Element | null {
  if (!useHasChains()) return null;
  return (
    <a
      class="button"
      href={offerPlace(puzzle)}
      onClick={() => pieces && keepSolution(puzzle, pieces)}
    >
      <Icon name="coins" />
      Offer a bounty
    </a>
  );
}
