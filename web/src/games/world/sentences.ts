// What the match page says for the world: the prompt, and what the last move proved and gave away.

import type { Way, WorldChoice, WorldMode, WorldView } from "../../engine/types.ts";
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

export function proved({ game, view }: Props): Proved | null {
  if (!view.last_step || !game.mode) return null;
  const { claim, learned, hidden } = ACCOUNTS[game.mode](view);
  const explorer = view.explorers[view.seat];
  if (explorer?.status === "escaped") {
    return {
      claim: "You proved that you stand on an exit with all three keys.",
      learned: game.mode === "open" ? "That you escaped, and where." : "That you escaped.",
      hidden:
        game.mode === "open"
          ? "What your other rooms hold, until you show your path."
          : "Where the exit is, until you show your path.",
    };
  }
  const news = explorer?.has_found_last_key ? " Also that you have found the last key." : "";
  return { claim, learned: learned + news, hidden };
}

/** What the last step proved, showed and hid in each mode. */
const ACCOUNTS: Record<WorldMode, (view: WorldView) => Proved> = {
  open: ({ last_step }) => {
    if (last_step === "stay" || last_step === "hall") {
      return {
        claim: "Your last move is always allowed, so nothing had to be proved.",
        learned:
          last_step === "stay" ? "That you stayed." : "That you are in the hall, with no keys.",
        hidden: "What is in the rooms that only you have entered.",
      };
    }
    return {
      claim: `You proved that your keys let you through the door ${DOORS[last_step as Way]}.`,
      learned: "Where you walked, and so that no wall stands there.",
      hidden:
        "What you saw in the room, unless they have been there too, and which keys you carry.",
    };
  },
  traceless: () => ({
    claim: "You proved that your move was allowed, without saying what it was.",
    learned: "That you took your turn.",
    hidden: "Where you are, what you saw, and even whether you left the room.",
  }),
  tracks: () => ({
    claim: "You proved that your move was allowed, without saying what it was.",
    learned: "That you took your turn. Whoever comes near your rooms can find your footprints.",
    hidden: "Which way you went and what you saw, unless they come upon your trail.",
  }),
};

const DOORS: Record<Way, string> = {
  up: "above",
  right: "on the right",
  down: "below",
  left: "on the left",
};
