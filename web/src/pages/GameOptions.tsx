// The fields of whichever game a setup is for.

import type { JSX } from "preact";
import { GAME_NAMES } from "../app/plan.ts";
import type { ScreenName, Setup } from "../engine/types.ts";
import BattleshipOptions from "../games/battleship/options.tsx";
import type { OptionsProps } from "../games/contract.ts";
import HangmanOptions from "../games/hangman/options.tsx";
import WorldOptions from "../games/world/options.tsx";

/** The games that people can play against each other. */
export const GAMES: { value: ScreenName; label: string }[] = [
  { value: "battleship", label: GAME_NAMES.battleship },
  { value: "hangman", label: GAME_NAMES.hangman },
  { value: "world", label: "World" },
];

export function GameOptions({ setup, ...rest }: OptionsProps<Setup>): JSX.Element | null {
  switch (setup.game) {
    case "battleship":
      return <BattleshipOptions setup={setup} {...rest} />;
    case "hangman":
      return <HangmanOptions setup={setup} {...rest} />;
    case "world":
      return <WorldOptions setup={setup} {...rest} />;
    case "daily_word":
      return null;
  }
}
