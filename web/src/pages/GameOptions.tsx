// The fields of whichever game a setup is for.

import type { JSX } from "preact";
import type { Setup } from "../engine/types.ts";
import BattleshipOptions from "../games/battleship/options.tsx";
import type { OptionsProps } from "../games/contract.ts";
import HangmanOptions from "../games/hangman/options.tsx";
import WorldOptions from "../games/world/options.tsx";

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
