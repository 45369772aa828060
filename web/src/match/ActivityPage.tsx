// Runs a match's activity, and shows whatever stage it has reached.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { SCREENS } from "../app/chunks.ts";
import { useChunk } from "../app/loading.tsx";
import type { Activity, GameInfo } from "../engine/types.ts";
import { rescueFocus } from "../ui/focus.ts";
import { MatchPage } from "./MatchPage.tsx";
import { OfferPage } from "./OfferPage.tsx";
import { type Runner, useRunner } from "./runner.ts";
import { Starting } from "./Starting.tsx";
import { Stopped } from "./Stopped.tsx";

interface Props {
  activity: Activity;
  /** The relays that the visitor has agreed to reach, beside their usual ones. */
  allowed?: string[];
}

function Match({ runner, game }: { runner: Runner; game: GameInfo }): JSX.Element {
  const screen = useChunk(SCREENS[game.screen]);
  if (!screen) return <Starting runner={runner} />;
  return <MatchPage runner={runner} game={game} screen={screen} />;
}

export function ActivityPage({ activity, allowed }: Props): JSX.Element {
  const runner = useRunner(activity, allowed);
  const stop = runner.stop.value;
  const { offer, info, preview, snapshot, rematches } = runner.state.value;
  const isOnOffer = offer.value !== null && info.value === null;
  const game = preview.value?.game ?? (snapshot.value ? info.value?.game : undefined);
  useEffect(rescueFocus, [stop, isOnOffer, rematches.value]);

  if (stop) return <Stopped runner={runner} stop={stop} />;
  if (offer.value && isOnOffer) return <OfferPage runner={runner} offer={offer.value} />;
  if (game) return <Match key={rematches.value} runner={runner} game={game} />;
  return <Starting runner={runner} />;
}
