// Says who invites to what, and where joining would connect.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { trySavingName } from "../app/naming.ts";
import { GAME_NAMES } from "../app/plan.ts";
import type { Invited } from "../engine/types.ts";
import { deviceWarning } from "../games/world/device.ts";
import { RelayList } from "../match/Relays.tsx";
import { descriptionOf, paceOf } from "../match/terms.ts";
import { useFocusOnArrival } from "../ui/focus.ts";
import { Icon } from "../ui/Icon.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useTitle } from "../ui/title.ts";
import { capitalised } from "../ui/words.ts";
import { GameArt } from "./GameArt.tsx";
import { NameField } from "./NameField.tsx";
import "./InvitationCard.css";

interface Props {
  invited: Invited;
  /** The invitation's relays that are not the site's. */
  foreign: string[];
  /** It is false if the match can only be watched. */
  onJoin: (() => void) | false;
  onWatch(): void;
}

/** Why this device may be too small for the match, if it may. */
export function warningFor({ game }: Invited): string | null {
  return game.mode && deviceWarning(game.mode, game.seats);
}

export function Relays({ relays, foreign }: { relays: string[]; foreign: string[] }): JSX.Element {
  const usual = relays.filter((relay) => !foreign.includes(relay));
  return (
    <>
      {foreign.length > 0 && (
        <Notice tone="warning">
          <strong>This link connects to servers that are not this site's:</strong>
          <RelayList relays={foreign} />
          They carry the moves, and see your IP address. Nothing connects until you go on.
        </Notice>
      )}
      {usual.length > 0 && (
        <div class="muted small">
          The moves travel through this site's {usual.length === 1 ? "relay" : "relays"}:
          <RelayList relays={usual} />
        </div>
      )}
    </>
  );
}

export function InvitationCard({ invited, foreign, onJoin, onWatch }: Props): JSX.Element {
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const name = useRef<HTMLInputElement>(null);
  const game = GAME_NAMES[invited.game.screen].toLowerCase();
  const warning = onJoin && warningFor(invited);
  useTitle(`Invitation to ${game}`);

  async function join(event: Event): Promise<void> {
    event.preventDefault();
    const problem = await trySavingName(name.current?.value ?? "");
    if (problem) name.current?.focus();
    else if (onJoin) onJoin();
  }

  return (
    <div class="invitation card">
      <GameArt game={invited.game.screen} />
      <form class="stack" onSubmit={join}>
        <h1 ref={heading} tabIndex={-1}>
          {onJoin && invited.host && <bdi>{invited.host}</bdi>}
          {onJoin
            ? `${invited.host ? " invites you" : "You are invited"} to ${game}`
            : `Watch ${game}`}
        </h1>
        <p class="muted">
          {capitalised(descriptionOf(invited.game))}. {paceOf(invited)}.
        </p>
        {onJoin && <NameField input={name} />}
        {warning && <Notice tone="warning">{warning}</Notice>}
        <Relays relays={invited.relays} foreign={foreign} />
        <div class="row">
          {onJoin && (
            <button type="submit" class="button primary">
              {warning ? "Join anyway" : "Join"}
            </button>
          )}
          <button type="button" class={onJoin ? "button" : "button primary"} onClick={onWatch}>
            <Icon name="eye" />
            Watch
          </button>
        </div>
      </form>
    </div>
  );
}
