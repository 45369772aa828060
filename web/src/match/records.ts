// Keeps the address and the list of matches in step with an activity, so that a reload finds its way back.

import { accept, forgetInvitation } from "../app/accepted.ts";
import { forgetMatch, noteMatch } from "../app/history.ts";
import { replaceAddress } from "../app/route.ts";
import type { EngineEvent } from "../engine/types.ts";
import type { Runner } from "./runner.ts";

/** Records what an event means. The runner's state has taken it already. */
export function record(runner: Runner, event: EngineEvent): void {
  if (!runner.keepsMatches) return;
  const { activity } = runner;
  if (event.event === "failed" && event.kind === "unknown_match" && "id" in activity) {
    forgetMatch(activity.id);
  }
  if (event.event === "offer") {
    accept(event.invitation);
    replaceAddress(`#${event.invitation}`);
  }
  const info = runner.state.value.info.value;
  const snapshot = runner.state.value.snapshot.value;
  if (info?.part !== "practice" && info?.part !== "friendly") return;
  if (event.event === "match") replaceAddress(`#/match/${info.id}`);
  if (snapshot && event.event !== "progress") noteMatch(info, snapshot, runner.allowed);
}

/** Forgets an invitation that the visitor walks away from before its match has started. */
export function recordLeaving({ activity, state }: Runner): void {
  const { info, offer } = state.value;
  if (info.value) return;
  if (offer.value) forgetInvitation(offer.value.invitation);
  if (activity.activity === "join") forgetInvitation(activity.invitation);
}
