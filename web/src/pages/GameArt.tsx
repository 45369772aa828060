// A game's picture, which fills the width that it is given.

import type { ComponentType, JSX } from "preact";
import type { ScreenName } from "../engine/types.ts";
import BattleshipArt from "../games/battleship/art.tsx";
import HangmanArt from "../games/hangman/art.tsx";
import LasersArt from "../games/lasers/art.tsx";
import WorldArt from "../games/world/art.tsx";
import "./GameArt.css";

export type GameName = ScreenName | "lasers";

const PICTURES: Record<GameName, ComponentType> = {
  battleship: BattleshipArt,
  hangman: HangmanArt,
  lasers: LasersArt,
  world: WorldArt,
};

export function GameArt({ game }: { game: GameName }): JSX.Element {
  const Picture = PICTURES[game];
  return (
    <div class="game-art">
      <Picture />
    </div>
  );
}
