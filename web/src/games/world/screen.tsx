// The hidden world, as the match page takes it.

import type { PublicWorld, WorldChoice, WorldView } from "../../engine/types.ts";
import type { GameScreen } from "../contract.ts";
import { Rules } from "./Rules.tsx";
import { Seat } from "./Seat.tsx";
import { Spectator } from "./Spectator.tsx";
import { prompt, proved } from "./sentences.ts";

const screen: GameScreen<WorldView, WorldChoice, PublicWorld> = {
  Seat,
  Spectator,
  Rules,
  prompt,
  proved,
};

export default screen;
