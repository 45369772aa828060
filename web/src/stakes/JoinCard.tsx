// An invitation to a match for a stake. No node and no stranger's relay is reached before the visitor goes on.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { GAME_NAMES } from "../app/plan.ts";
import { navigate, replaceAddress } from "../app/route.ts";
import type { Invited, InvitedStakes, Payer } from "../engine/types.ts";
import { descriptionOf, paceOf } from "../match/terms.ts";
import { GameArt } from "../pages/GameArt.tsx";
import { Relays, warningFor } from "../pages/InvitationCard.tsx";
import { NameField } from "../pages/NameField.tsx";
import { useFocusOnArrival } from "../ui/focus.ts";
import { Notice } from "../ui/Notice.tsx";
import { useTitle } from "../ui/title.ts";
import { capitalised, listed } from "../ui/words.ts";
import { chainName, useChains } from "./chains.ts";
import { PayerPicker } from "./PayerPicker.tsx";
import { ServiceGate } from "./ServiceGate.tsx";
import { startJob } from "./service.ts";
import { jobHash, knownPlace } from "./tables.ts";
import { ether, shortHex } from "./words.ts";

interface Props {
  invited: Invited;
  stakes: InvitedStakes;
  /** The invitation's relays that are not the site's. */
  foreign: string[];
}

export default function JoinCard({ invited, stakes, foreign }: Props): JSX.Element {
  const { invitation, relays, host } = invited;
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const game = GAME_NAMES[invited.game.screen].toLowerCase();
  const warning = warningFor(invited);
  const place = knownPlace(invited);
  useChains();
  useTitle(`Invitation to ${game}`);

  useLayoutEffect(() => {
    if (!place) return;
    replaceAddress(place);
    navigate(place);
  }, [place]);

  function join(payer: Payer): void {
    navigate(jobHash(startJob({ task: "join", payer, invitation }, relays)));
  }

  return (
    <div class="invitation card">
      <GameArt game={invited.game.screen} />
      <form class="stack" onSubmit={(event) => event.preventDefault()}>
        <h1 ref={heading} tabIndex={-1}>
          {host ? <bdi>{host}</bdi> : "You are invited"}
          {host && " invites you"} to {game} for {ether(stakes.stake)}
        </h1>
        <p class="muted">
          {capitalised(descriptionOf(invited.game))}, on {chainName(stakes.chain_id)}.{" "}
          {paceOf(invited)}. Each player also puts up a bond of {ether(stakes.bond)}.
          {stakes.guests.length > 0 && ` It is for ${listed(stakes.guests.map(shortHex))} only.`}
        </p>
        <NameField />
        {warning && <Notice tone="warning">{warning}</Notice>}
        <Relays relays={relays} foreign={foreign} />
        <ServiceGate>
          {invited.is_offer ? (
            <PayerPicker chainId={stakes.chain_id} action="See the terms" onPayer={join} />
          ) : (
            <Notice>
              This match takes no guest from a browser. If it is yours,{" "}
              <a href="#/stakes">find it with your wallet</a>.
            </Notice>
          )}
        </ServiceGate>
      </form>
    </div>
  );
}
