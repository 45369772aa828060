// The map of somebody without a seat: the hall, the explorers where the mode shows them, and
// the paths that are shown after the end.

import type { JSX } from "preact";
import type { PublicWorld } from "../../engine/types.ts";
import type { SpectatorProps } from "../contract.ts";
import { Camera } from "./Camera.tsx";
import { Dungeon } from "./Dungeon.tsx";
import { Others } from "./figures.tsx";
import { MovesLeft, Standings } from "./labels.tsx";
import { PathPicker, usePathChoice } from "./paths.tsx";
import { extentOf, type Rival, rivalsOf, withRivalsRooms } from "./rivals.ts";
import { usePlan } from "./usePlan.ts";
import "./world.css";

export function Spectator({ game, position, snapshot }: SpectatorProps<PublicWorld>): JSX.Element {
  const plan = usePlan();
  const paths = usePathChoice(position?.shown_paths ?? []);
  const explorers = rivalsOf(position?.explorers ?? [], paths.drawn, snapshot);
  const rooms = withRivalsRooms(plan?.hall ?? [], explorers);
  const unseen = game.mode === "open" ? "Only the explorers see the rooms." : "All walk unseen.";

  return (
    <section class="world" aria-label="The hidden world">
      <div class="world-window">
        {plan && (
          <Camera label={mapLabel(explorers)} focus={null} extent={extentOf(rooms, explorers)}>
            <Dungeon plan={plan} rooms={rooms} rivals={explorers} />
            <Others rivals={explorers} />
          </Camera>
        )}
        <div class="world-top">
          {position && <MovesLeft made={position.moves} limit={position.move_limit} />}
          <Standings rivals={explorers} />
        </div>
        {paths.all.length === 0 && (
          <p class="world-label world-caption">{unseen} Paths can be shown after the end.</p>
        )}
      </div>
      <PathPicker paths={paths} rivals={explorers} />
    </section>
  );
}

function mapLabel(explorers: Rival[]): string {
  const places = explorers.flatMap(({ name, position }) =>
    position ? [`${name} is at column ${position.x}, row ${position.y}.`] : [],
  );
  return ["Map.", ...places].join(" ");
}
