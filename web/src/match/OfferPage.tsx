// The host's wait for guests, with the link that brings them.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { GAME_NAMES } from "../app/plan.ts";
import { preferences } from "../app/preferences.ts";
import { GameArt } from "../pages/GameArt.tsx";
import { NameField } from "../pages/NameField.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { useFocusOnArrival } from "../ui/focus.ts";
import { Icon } from "../ui/Icon.tsx";
import { QrCode } from "../ui/QrCode.tsx";
import { LinkField, linkTo } from "../ui/ShareLink.tsx";
import { useTitle } from "../ui/title.ts";
import { capitalised, counted } from "../ui/words.ts";
import { ActivityNotice } from "./Alerts.tsx";
import { InvitationRelays } from "./Relays.tsx";
import type { EventOf, Running } from "./state.ts";
import { descriptionOf } from "./terms.ts";
import { Work } from "./Work.tsx";
import "./OfferPage.css";

/** Shows how many of a table's seats are taken. */
export function Seats({ present, seats }: { present: number; seats: number }): JSX.Element {
  const missing = seats - present;
  return (
    <p class="seats" role="status">
      {[...Array(seats).keys()].map((seat) => (
        <span key={seat} class={seat < present ? "badge" : "badge empty-seat"}>
          <Icon name={seat < present ? "person" : "clock"} />
        </span>
      ))}
      <span>
        {missing > 0 ? `Waiting for ${counted(missing, "more player")}` : "Everybody is here"}
      </span>
    </p>
  );
}

interface Props {
  runner: Running;
  offer: EventOf<"offer">;
  /** For an offer with a stake: what it says of that, and how it is withdrawn. */
  staked?: { note: string; onCancel(): void };
}

/** Asks a host who has no name for one, which the guests then see at the table. */
function HostName({ runner }: { runner: Running }): JSX.Element | null {
  const { name } = preferences.value;
  const [isAsked] = useState(name === "");
  useEffect(() => runner.order({ order: "rename", name }), [runner, name]);
  return isAsked ? <NameField /> : null;
}

export function OfferPage({ runner, offer, staked }: Props): JSX.Element {
  const state = runner.state.value;
  const { game, is_private: isPrivate } = offer;
  const link = linkTo(offer.invitation);
  const note = isPrivate
    ? "Send this link. Whoever opens it can take a seat, with no account."
    : "Anybody can join from the lobby, or with this link.";
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  useTitle(`Invitation to ${GAME_NAMES[game.screen].toLowerCase()}`);
  return (
    <div class="offer card">
      <div class="stack">
        <div class="offer-head">
          <GameArt game={game.screen} />
          <div>
            <h1 ref={heading} tabIndex={-1}>
              {isPrivate ? "Invite a friend" : "You are in the lobby"}
            </h1>
            <p class="muted">{capitalised(descriptionOf(game))}</p>
          </div>
        </div>
        <p>{staked?.note ?? note} Keep this tab open: the match starts by itself.</p>
        <LinkField link={link} label="Invitation link" />
        <HostName runner={runner} />
        <Seats present={state.present.value?.present ?? 1} seats={game.seats} />
        <InvitationRelays invitation={offer.invitation} />
        <Work state={state} />
        <ActivityNotice state={state} />
      </div>
      <figure>
        <QrCode text={link} />
        <figcaption class="muted small">Or let them scan this.</figcaption>
      </figure>
      <div class="offer-foot">
        <details>
          <summary>Join from a terminal</summary>
          <div class="stack">
            <input class="field" readOnly aria-label="Command" value={`fog join '${link}'`} />
            <CopyButton text={`fog join '${link}'`} label="Copy command" />
          </div>
        </details>
        {staked ? (
          <button type="button" class="button" onClick={staked.onCancel}>
            Withdraw the offer
          </button>
        ) : (
          <a class="button" href={isPrivate ? "#/" : "#/lobby"}>
            Cancel
          </a>
        )}
      </div>
    </div>
  );
}
