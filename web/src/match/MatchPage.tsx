// A match: its board, and all that stands around it.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AnyScreen } from "../app/chunks.ts";
import { GAME_NAMES } from "../app/plan.ts";
import type { GameInfo, Snapshot } from "../engine/types.ts";
import type { SeatProps } from "../games/contract.ts";
import { announce } from "../ui/announce.ts";
import { rescueFocus } from "../ui/focus.ts";
import { useTitle } from "../ui/title.ts";
import { Alerts } from "./Alerts.tsx";
import { Players } from "./Players.tsx";
import { ProofCard } from "./ProofCard.tsx";
import { InvitationRelays } from "./Relays.tsx";
import { ReplayControls } from "./ReplayControls.tsx";
import { Result } from "./Result.tsx";
import { SavingNote } from "./SavingNote.tsx";
import { Story } from "./Story.tsx";
import type { Running } from "./state.ts";
import { Talk } from "./Talk.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { headline } from "./verdict.ts";
import { Work } from "./Work.tsx";
import "./MatchPage.css";

/** What a match for a stake adds to the page. */
export interface Extras {
  /** It stands among the alerts. */
  news: ComponentChildren;
  /** It stands in the result. */
  payout: ComponentChildren;
  /** It stands first beside the board. */
  side: ComponentChildren;
}

interface Props {
  runner: Running;
  game: GameInfo;
  screen: AnyScreen;
  extras?: Extras;
}

type Seat = SeatProps<unknown, unknown>;

/** What the game's screen is given, if the visitor has a seat. */
function seatOf(runner: Running, game: GameInfo, snapshot: Snapshot | null): Seat | null {
  const { info, preview, isChoicePending } = runner.state.value;
  const { choose, command } = runner;
  const offered = (choices?: unknown[]): unknown[] | null =>
    isChoicePending.value ? null : (choices ?? null);
  if (snapshot?.view) {
    const isLive = info.value?.part !== "replay" && !snapshot.is_finished && !snapshot.is_out;
    const choices = isLive ? offered(snapshot.question?.choices) : null;
    return { game, view: snapshot.view, choices, snapshot, isLive, choose, command };
  }
  if (!preview.value) return null;
  const { view } = preview.value;
  const choices = snapshot?.queued ? null : offered(preview.value.choices);
  return { game, view, choices, snapshot: null, isLive: true, choose, command };
}

function promptOf(screen: AnyScreen, seat: Seat | null, snapshot: Snapshot | null): string {
  const isHeldUp = snapshot?.channel?.state === "dispute" && !seat?.choices;
  if (seat?.isLive) return isHeldUp ? "Paused for the dispute…" : screen.prompt(seat);
  if (snapshot?.is_finished) return headline(snapshot);
  if (snapshot?.is_out) return "You are out, and the others play on";
  return seat ? "Replay" : "You are watching";
}

/** Reads out the prompt when a turn begins. A bot answers at once, so then only a new prompt is news. */
function useTurnAnnouncement(prompt: string | null, isAgainstPeople: boolean): void {
  const last = useRef<string | null>(null);
  useEffect(() => {
    if (prompt === null) return;
    if (isAgainstPeople || prompt !== last.current) announce(prompt);
    last.current = prompt;
  }, [prompt, isAgainstPeople]);
}

export function MatchPage({ runner, game, screen, extras }: Props): JSX.Element {
  const state = runner.state.value;
  const info = state.info.value;
  const snapshot = state.snapshot.value;
  const seat = seatOf(runner, game, snapshot);
  const isLive = seat?.isLive ?? false;
  const rounds = info?.rounds ?? null;
  const isPlayer = info?.part !== "replay" && info?.part !== "spectator";
  const name = info?.title ?? GAME_NAMES[game.screen];
  const proved = seat && screen.proved(seat);
  const prompt =
    isPlayer && snapshot?.is_finished ? "The match is over" : promptOf(screen, seat, snapshot);
  useTurnAnnouncement(seat?.choices ? prompt : null, info?.part !== "practice");
  useTitle(seat?.choices ? `Your turn · ${name}` : name);
  useEffect(rescueFocus, [isLive]);

  return (
    <div class="match">
      <div class="match-head">
        <h1>{name}</h1>
        {snapshot ? (
          <Players snapshot={snapshot} isRunning={rounds === null} />
        ) : (
          <Work state={state} />
        )}
      </div>
      <div class="match-bar">
        <p class={seat?.choices ? "prompt prompt-yours" : "prompt"}>{prompt}</p>
        <Toolbar
          runner={runner}
          game={game}
          screen={screen}
          canResign={isLive && !!snapshot?.has_started}
        />
        {snapshot && <Work state={state} />}
      </div>
      <div class="match-news">
        <Alerts state={state} />
        {extras?.news}
        {info && snapshot?.is_finished && isPlayer && (
          <Result runner={runner} info={info} snapshot={snapshot}>
            {extras?.payout}
          </Result>
        )}
        {snapshot && rounds !== null && !isPlayer && (
          <ReplayControls runner={runner} round={snapshot.round} rounds={rounds} />
        )}
      </div>
      <section class="match-stage" aria-label="Board">
        {seat && <screen.Seat {...seat} />}
        {!seat && snapshot && (
          <screen.Spectator
            game={game}
            position={snapshot.board?.position ?? null}
            snapshot={snapshot}
          />
        )}
      </section>
      <div class="match-side">
        {extras?.side}
        {proved && snapshot && <ProofCard proved={proved} snapshot={snapshot} />}
        {snapshot && <Story lines={snapshot.story} />}
        {snapshot?.has_talk && <Talk snapshot={snapshot} command={isPlayer && runner.command} />}
        {info?.invitation && rounds === null && <InvitationRelays invitation={info.invitation} />}
        {isLive && !extras && <SavingNote isSaved={runner.keepsMatches} isNew={!proved} />}
      </div>
    </div>
  );
}
