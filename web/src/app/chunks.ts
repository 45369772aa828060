// Every part of the page that is not on the first screen.

import type { ScreenName } from "../engine/types.ts";
import type { GameScreen } from "../games/contract.ts";
import { Chunk } from "./loading.tsx";

/** A game's screen, whose views and choices the match page passes on without looking at them. */
export type AnyScreen = GameScreen<unknown, unknown, unknown>;

function screen(fetch: () => Promise<{ default: object }>): Chunk<AnyScreen> {
  return new Chunk(fetch as () => Promise<{ default: AnyScreen }>);
}

export const SCREENS: Record<ScreenName, Chunk<AnyScreen>> = {
  battleship: screen(() => import("../games/battleship/screen.tsx")),
  hangman: screen(() => import("../games/hangman/screen.tsx")),
  world: screen(() => import("../games/world/screen.tsx")),
};

export const PAGES = {
  others: new Chunk(() => import("../pages/Places.tsx")),
  options: new Chunk(() => import("../pages/OptionsDialog.tsx")),
  settings: new Chunk(() => import("../pages/SettingsDialog.tsx")),
  lasers: new Chunk(() => import("../games/lasers/page.tsx")),
};

/** These are not fetched ahead, since most visitors never stake. */
export const STAKES = {
  pages: new Chunk(() => import("../stakes/page.tsx")),
  invitation: new Chunk(() => import("../stakes/JoinCard.tsx")),
  nodes: new Chunk(() => import("../stakes/NodeSettings.tsx")),
};
