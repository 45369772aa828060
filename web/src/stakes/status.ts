// Puts into words where a match for a stake stands, and what it needs.

import type { MatchRow, SeatStatus, Wei } from "../engine/types.ts";
import { headline } from "../match/verdict.ts";
import type { Job } from "./job.ts";

const STATUSES: Record<SeatStatus["status"], string> = {
  deposit_pending: "Your deposit is on its way",
  cancelled: "Called off",
  no_seat: "You got no seat",
  on_offer: "Waiting for the other deposit",
  offer_expired: "The other deposit has not come, so yours is being taken back",
  out: "You are out",
  in_channel: "Under way",
  your_turn: "Your turn",
  their_turn: "Their turn",
  in_dispute: "In a dispute, which this tab answers",
  resigning: "You resign when the dispute closes",
  dispute_over: "The dispute is being closed",
  your_move: "Your turn, on the chain",
  you_are_late: "Your time has run out",
  their_move: "Their turn, on the chain",
  they_are_late: "Their time has run out",
  won: "Won",
  drew: "Drawn",
  lost: "Lost",
  lost_on_time: "Lost on time",
  refunded: "Refunded",
};

export function statusText(status: SeatStatus | null): string {
  return status ? STATUSES[status.status] : "Asking the chain";
}

/** What the Arena has paid the player, once the match is over. */
export function payoutOf(status: SeatStatus | null): Wei | null {
  return status && "paid" in status ? status.paid : null;
}

/** Something in a job of which the visitor should hear, wherever they are looking. */
export interface Call {
  title: string;
  text: string;
  /** It differs between two calls with the same title. */
  occasion: string;
}

/** The most pressing thing that a job has to tell. */
export function callOf(job: Job): Call | null {
  const { snapshot: shown, isChoicePending } = job.state.value;
  const snapshot = shown.value;
  if (job.ask.value && job.state.value.offer.value) {
    return { title: "Your offer needs you", text: "Its money is missing.", occasion: job.name };
  }
  if (!snapshot) return null;
  const { id, round, stand_in: standIn } = snapshot;
  const call = (title: string, text: string): Call => ({ title, text, occasion: `${id} ${round}` });
  if (snapshot.is_finished) {
    const title = snapshot.has_started ? headline(snapshot) : "Called off";
    return { title, text: "Your match for a stake is over.", occasion: id };
  }
  if (job.ending.value) return null;
  if (snapshot.channel?.state === "dispute" || snapshot.challenged !== null) {
    return { ...call("Dispute", "This tab answers it for you. Keep it open."), occasion: id };
  }
  if (standIn.moves_at !== null) return call("The bot is about to move", "Move now, or it will.");
  if (standIn.is_playing) {
    return { ...call("The bot plays for you", "Come back to take over."), occasion: id };
  }
  const isAsked = snapshot.question !== null && !isChoicePending.value;
  return isAsked ? call("Your turn", "Your clock is running.") : null;
}

/** What an unfinished match needs. */
export function needOf(row: MatchRow, job: Job | undefined): string {
  if (row.is_elsewhere) return "This browser is not playing it";
  const title = job && callOf(job)?.title;
  return title ?? statusText(job?.state.value.snapshot.value?.status ?? row.status);
}
