// The offers that strangers have made, and the way to make one.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { accept } from "../app/accepted.ts";
import { inviteHash, rememberedPlan, rememberPlan } from "../app/plan.ts";
import { preferences } from "../app/preferences.ts";
import { siteRelays, strangers } from "../app/relays.ts";
import { readSite } from "../app/site.ts";
import type { Invited, InvitedStakes, ScreenName } from "../engine/types.ts";
import { Complaints } from "../match/Alerts.tsx";
import { RelayNote } from "../match/Relays.tsx";
import { useRunner } from "../match/runner.ts";
import { descriptionOf, paceOf } from "../match/terms.ts";
import { chainName, useChains } from "../stakes/chains.ts";
import { ether } from "../stakes/words.ts";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { useTitle } from "../ui/title.ts";
import { capitalised, sentence } from "../ui/words.ts";
import { GameArt } from "./GameArt.tsx";
import { GAMES, GameOptions } from "./GameOptions.tsx";
import { warningFor } from "./InvitationCard.tsx";
import { watchHash } from "./links.ts";
import { NameField } from "./NameField.tsx";
import "./Lobby.css";

function Stake({ stakes }: { stakes: InvitedStakes }): JSX.Element {
  useChains();
  return (
    <p class="small">
      <Icon name="coins" /> <strong>{ether(stakes.stake)}</strong> each, on{" "}
      {chainName(stakes.chain_id)}
    </p>
  );
}

function Row({ offer, site }: { offer: Invited; site: string[] }): JSX.Element {
  const { invitation, game, stakes } = offer;
  const host = offer.host || "Somebody";
  // Any other offer leads to the screen that shows its stake, its relays or its warning first.
  const isPlain = !stakes && strangers(offer.relays, site).length === 0 && !warningFor(offer);
  return (
    <li class="lobby-row card">
      <GameArt game={game.screen} />
      <div>
        <strong>
          <bdi>{host}</bdi>
        </strong>
        <p class="small">{capitalised(descriptionOf(game))}</p>
        {stakes && <Stake stakes={stakes} />}
        <p class="muted small">
          {offer.present} of {game.seats} here. {paceOf(offer)}.
        </p>
      </div>
      <div class="row">
        {!stakes && (
          <a class="button quiet" href={watchHash(invitation)} aria-label={`Watch ${host}`}>
            Watch
          </a>
        )}
        {offer.is_offer && (
          <a
            class="button primary"
            href={`#${invitation}`}
            aria-label={`Join ${host}`}
            onClick={() => isPlain && accept(invitation)}
          >
            Join
          </a>
        )}
      </div>
    </li>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}

/** Says why no offer is listed. */
function Empty({ icon, title, children }: EmptyProps): JSX.Element {
  return (
    <div class="lobby-empty stack">
      <span class="badge">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Offers({ chains }: { chains: number[] }): JSX.Element {
  const runner = useRunner({ activity: "lobby", chains });
  const [site, setSite] = useState<string[]>([]);
  const lobby = runner.state.value.lobby.value;
  const stop = runner.stop.value;
  useEffect(() => void siteRelays().then(setSite), []);

  const { offers = [], complaints = [] } = lobby ?? {};
  const allRefuse = lobby && offers.length === 0 && complaints.length >= runner.allowed.length;
  if (stop || allRefuse) {
    return (
      <Empty icon="warning" title="The lobby cannot be reached">
        <p class="muted">
          {sentence(stop?.message ?? "no relay answers")} You can name a relay in Settings, or{" "}
          <a href="#/">play a bot</a>.
        </p>
        <Complaints complaints={complaints} />
        {stop && (
          <button type="button" class="button" onClick={() => runner.start()}>
            Try again
          </button>
        )}
      </Empty>
    );
  }
  if (!lobby) return <ProgressBar label="Looking for players" />;
  return (
    <>
      {offers.length > 0 ? (
        <ul class="stack plain-list">
          {offers.map((offer) => (
            <Row key={offer.id} offer={offer} site={site} />
          ))}
        </ul>
      ) : (
        <Empty icon="people" title="Nobody is waiting">
          <p class="muted">
            Offers appear here as they are made. Make one of your own, or{" "}
            <a href="#/">play a bot</a>.
          </p>
        </Empty>
      )}
      <RelayNote relays={runner.allowed} />
      <Complaints complaints={complaints} />
    </>
  );
}

function OfferForm(): JSX.Element {
  const [game, setGame] = useState<ScreenName>("battleship");
  const plan = rememberedPlan(game);
  return (
    <section class="card stack" aria-labelledby="offer-title">
      <h2 id="offer-title">Make an offer</h2>
      <NameField />
      <Segmented label="Game" options={GAMES} value={game} onChange={setGame} />
      <GameOptions
        setup={plan.setup}
        isFriendly
        onChange={(setup) => rememberPlan(game, { ...plan, setup })}
      />
      <a class="button primary" href={inviteHash(game, plan, true)}>
        Wait for an opponent
      </a>
      <a class="button" href={`#/stakes/new/${game}`}>
        Play for a stake
      </a>
    </section>
  );
}

export function Lobby(): JSX.Element {
  const [chains, setChains] = useState<number[]>();
  useEffect(() => void readSite().then((site) => setChains(site.chains.map(({ id }) => id))), []);
  useTitle("Lobby");
  return (
    <div class="lobby">
      <div>
        <h1>Lobby</h1>
        <p class="muted">Play whoever is waiting. Anybody can choose any name.</p>
      </div>
      <section class="stack" aria-label="Offers">
        {chains && <Offers key={preferences.value.relays.join()} chains={chains} />}
      </section>
      <OfferForm />
    </div>
  );
}
