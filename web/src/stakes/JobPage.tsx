// Shows whatever stage a job with a match has reached. Going to another screen leaves it running.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { SCREENS } from "../app/chunks.ts";
import { useChunk } from "../app/loading.tsx";
import { replaceAddress } from "../app/route.ts";
import type { GameInfo } from "../engine/types.ts";
import { MatchPage } from "../match/MatchPage.tsx";
import { OfferPage } from "../match/OfferPage.tsx";
import { rescueFocus } from "../ui/focus.ts";
import { useTitle } from "../ui/title.ts";
import { AskPanel } from "./AskPanel.tsx";
import { Ended, Preparing } from "./Interludes.tsx";
import type { Job } from "./job.ts";
import { Payout, Pot } from "./Pot.tsx";
import { StakeAlerts } from "./StakeAlerts.tsx";
import { latestOf, matchHash, shownJob } from "./tables.ts";

const OFFER_NOTE =
  "Your opponent joins from the lobby, or with this link. If you withdraw, your money goes back.";

function Match({ job, game }: { job: Job; game: GameInfo }): JSX.Element {
  const screen = useChunk(SCREENS[game.screen]);
  if (!screen) return <Preparing job={job} />;
  const extras = {
    news: job.task?.task !== "replay" && <StakeAlerts job={job} />,
    payout: <Payout job={job} />,
    side: <Pot job={job} />,
  };
  return <MatchPage runner={job} game={game} screen={screen} extras={extras} />;
}

function Asking({ job }: { job: Job }): JSX.Element {
  useTitle("Play for a stake");
  return (
    <div class="asking card">
      <h1 class="visually-hidden">Play for a stake</h1>
      <AskPanel job={job} />
    </div>
  );
}

function Stage({ job }: { job: Job }): JSX.Element {
  const { offer, info, preview, snapshot, rematches } = job.state.value;
  const hasStarted = snapshot.value?.has_started === true;
  const isOver = snapshot.value?.is_finished === true;
  const ending = job.ending.value;
  const game = preview.value?.game ?? (hasStarted ? info.value?.game : undefined);
  const hasResult = isOver && hasStarted && job.task?.task !== "replay";

  if (ending ? !hasResult : isOver && !hasStarted) return <Ended job={job} />;
  if (job.isLeaving.value && !hasStarted) return <Preparing job={job} />;
  if (job.ask.value) return <Asking job={job} />;
  if (offer.value && !info.value) {
    const staked = { note: OFFER_NOTE, onCancel: () => job.leave() };
    return <OfferPage runner={job} offer={offer.value} staked={staked} />;
  }
  return game ? <Match key={rematches.value} job={job} game={game} /> : <Preparing job={job} />;
}

export function JobPage(props: { job: Job }): JSX.Element {
  const job = latestOf(props.job);
  const info = job.state.value.info.value;
  const id = info?.part === "staked" ? info.id : null;
  useEffect(rescueFocus, [job, job.ask.value, id]);
  useLayoutEffect(() => void (id && replaceAddress(matchHash(id))), [id]);

  useLayoutEffect(() => {
    shownJob.value = job;
    return () => {
      if (shownJob.value === job) shownJob.value = null;
      job.dismiss();
    };
  }, [job]);

  return <Stage key={job} job={job} />;
}
