// What the match page says for the world: the prompt, and what the last move proved and gave away.

import type { WorldChoice, WorldMode, WorldView } from "../../engine/types.ts";

import { capitalised } from "../../ui/words.ts";
import type { Proved, SeatProps } from "../contract.ts";

type Props = SeatProps<WorldView, WorldChoice>;

export function prompt({ view, choices, snapshot }: Props): string {
  const explorer = view.explorers[view.seat];
  if (explorer?.status === "escaped") return "You are out! The others finish this move.";
  // A bot answers at once, and a prompt that changed with each of its moves would only flicker.
  const waits = snapshot?.is_friendly && !choices && view.here !== null;
  const awaitsRival = waits && !snapshot.seats[view.seat]?.owes_move;
  if (awaitsRival) return `Waiting for ${rivalsWord(view)}.`;
  if (view.moves === 0) return "Find three keys in the shrines, then an exit.";
  return view.advice;
}

function rivalsWord(view: WorldView): string {
  return view.explorers.length > 2 ? "your rivals" : "your rival";
}

export function proved({ game, view, snapshot }: Props): Proved | null {
  const { mode } = game;
  const explorer = view.explorers[view.seat];
  if (!view.last_step || !mode || !explorer) return null;
  const rivals = capitalised(rivalsWord(view));
  const hasEscaped = explorer.status === "escaped";
  const step = mode === "open" ? openAccount(view.last_step) : UNSEEN_ACCOUNTS[mode];
  const account = hasEscaped ? escapeAccount(mode) : step;
  let learned = `${rivals} learned ${account.learned}.`;
  let { hidden } = account;
  if (explorer.has_found_last_key && !hasEscaped) {
    // That news tells something of where its finder stood, and of what lay there.
    learned += " All know that you have found the last key.";
    hidden = "You have not said whether you know of an exit.";
  }
  if (snapshot?.is_friendly && snapshot.is_finished) {
    hidden = "The race is over, so your path and its rooms are now shown.";
  }
  return { claim: account.claim, learned, hidden };
}

/** In each account, `learned` is the end of a sentence that names the rivals. */
function escapeAccount(mode: WorldMode): Proved {
  const claim = "You proved that you stand on an exit with all three keys.";
  return mode === "open"
    ? {
        claim,
        learned: "that you escaped, and where",
        hidden: "You did not say where your first two keys lay.",
      }
    : { claim, learned: "that you escaped", hidden: "You did not say where the exit is." };
}

function openAccount(step: WorldChoice): Proved {
  if (step === "stay" || step === "hall") {
    return {
      claim: "That move is always allowed, so nothing had to be proved.",
      learned: step === "stay" ? "that you stayed" : "that you are in the hall, with no keys",
      hidden: "They cannot see into rooms that they have not entered.",
    };
  }
  return {
    claim: "You proved that you walked through a door that you can open.",
    learned: "which way you went",
    hidden: "They cannot see what is in the room, unless they enter it too.",
  };
}

const UNSEEN_CLAIM = "You proved that your move was allowed, without saying what it was.";

const UNSEEN_ACCOUNTS: Record<"traceless" | "tracks", Proved> = {
  traceless: {
    claim: UNSEEN_CLAIM,
    learned: "that you took your turn",
    hidden: "They cannot tell where you are, what you saw, or even whether you left the room.",
  },
  tracks: {
    claim: UNSEEN_CLAIM,
    learned: "that you took your turn",
    hidden: "They cannot tell where you went, unless they come near your footprints.",
  },
};
