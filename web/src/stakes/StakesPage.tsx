// The visitor's matches for stakes with what each needs, the history with payouts, and the play accounts.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { GAME_NAMES } from "../app/plan.ts";
import type { MatchRow } from "../engine/types.ts";
import { GameArt } from "../pages/GameArt.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useTitle } from "../ui/title.ts";
import { Account } from "./Accounts.tsx";
import { chainName } from "./chains.ts";
import { Errand } from "./Errand.tsx";
import type { Job } from "./job.ts";
import { ExplorerLink } from "./Links.tsx";
import { Recovery } from "./Recovery.tsx";
import { ServiceGate } from "./ServiceGate.tsx";
import { findJob, overview, startJob } from "./service.ts";
import { needOf, payoutOf, statusText } from "./status.ts";
import { matchHash } from "./tables.ts";
import { ether, localTime, shortEther } from "./words.ts";
import "./StakesPage.css";

function WayIn({ row, onTakeUp }: { row: MatchRow; onTakeUp(): void }): JSX.Element | null {
  const { id, status } = row;
  if (row.is_finished) {
    const hasMoves = status?.status !== "cancelled" && status?.status !== "no_seat";
    if (!hasMoves || row.is_elsewhere) return null;
    return (
      <a class="button" href={`#/stakes/replay/${id}`}>
        <Icon name="play" />
        Replay
      </a>
    );
  }
  if (!row.is_elsewhere) {
    return (
      <a class="button primary" href={matchHash(id)}>
        Open
      </a>
    );
  }
  return (
    <button type="button" class="button primary" onClick={onTakeUp}>
      Play it here
    </button>
  );
}

function Row({ row }: { row: MatchRow }): JSX.Element {
  const { game, chain_id: chainId, status } = row;
  const [takingUp, setTakingUp] = useState<Job | null>(null);
  const paid = payoutOf(status);
  return (
    <li class="stake-row card">
      <GameArt game={game.screen} />
      <div>
        <p>
          <strong>{row.is_finished ? statusText(status) : needOf(row, findJob(row.job))}</strong>
          {paid !== null && `. You got ${paid === "0" ? "nothing" : ether(paid)}.`}
        </p>
        <p class="small">
          {GAME_NAMES[game.screen]} for {ether(row.stake)} on {chainName(chainId)}, against{" "}
          <ExplorerLink chainId={chainId} kind="address" hex={row.opponent} />
        </p>
        <p class="muted small">
          {row.is_finished
            ? `You put in ${ether(String(BigInt(row.stake) + BigInt(row.bond)))}, and this browser spent ${shortEther(row.gas_spent)} on gas.`
            : `It is over by ${localTime(row.over_by)} at the latest.`}
          {row.is_elsewhere &&
            !row.is_finished &&
            " Its clock runs. Unless another browser is playing it, play it here: the rest is then played on the chain."}
        </p>
        {takingUp && row.is_elsewhere && <Errand job={takingUp} done="It is being opened." />}
      </div>
      <WayIn row={row} onTakeUp={() => setTakingUp(startJob({ task: "take_up", id: row.id }))} />
    </li>
  );
}

function List({ title, children }: { title: string; children: JSX.Element[] }): JSX.Element | null {
  const id = useId();
  if (children.length === 0) return null;
  return (
    <section class="stack" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      <ul class="stack plain-list">{children}</ul>
    </section>
  );
}

function Holdings(): JSX.Element {
  const { accounts = [], matches = [] } = overview.value ?? {};
  const rows = (areFinished: boolean): JSX.Element[] =>
    matches
      .filter((row) => row.is_finished === areFinished)
      .map((row) => <Row key={row.id} row={row} />);
  return (
    <div class="holdings">
      <div>
        {matches.length === 0 && (
          <p class="stakes-empty muted">
            This browser knows of no match for a stake. Offer one, or look in{" "}
            <a href="#/lobby">the lobby</a>.
          </p>
        )}
        <List title="Under way">{rows(false)}</List>
        <List title="History">{rows(true)}</List>
      </div>
      <div>
        <List title="Play accounts">
          {accounts.map((account) => (
            <Account key={`${account.chain_id} ${account.account}`} account={account} />
          ))}
        </List>
        <Recovery />
      </div>
    </div>
  );
}

export function StakesPage(): JSX.Element {
  useTitle("Your stakes");
  return (
    <div class="stakes-page stack">
      <div class="row">
        <h1>Your stakes</h1>
        <div class="row">
          <a class="button" href="#/lasers/bounties">
            Laser bounties
          </a>
          <a class="button primary" href="#/stakes/new">
            <Icon name="coins" />
            Play for a stake
          </a>
        </div>
      </div>
      <ServiceGate>
        <Holdings />
      </ServiceGate>
    </div>
  );
}
