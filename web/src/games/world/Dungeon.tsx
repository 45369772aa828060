// Lays the map's drawings over each other.

import type { ComponentChildren, JSX } from "preact";
import type { BiomeName, KnownRoom, ShrineHint, WorldPlan } from "../../engine/types.ts";
import { Drawing } from "./Camera.tsx";
import { Floors } from "./Floors.tsx";
import type { Rival } from "./rivals.ts";
import { Footprints, InTheFog, Trail, Trodden } from "./signs.tsx";
import { Walls } from "./Walls.tsx";

interface Props {
  plan: WorldPlan | null;
  rooms: readonly KnownRoom[];
  rivals: Rival[];
  keys?: readonly BiomeName[];
  hints?: readonly ShrineHint[];
  /** What lights the floors. It lies below the locks and keys, so that they keep their colours. */
  light?: ComponentChildren;
}

export function Dungeon({ plan, rooms, rivals, keys = [], hints = [], light }: Props): JSX.Element {
  return (
    <>
      <Drawing>
        <Trodden rivals={rivals} />
        <Floors rooms={rooms} />
      </Drawing>
      {light}
      <Drawing>
        <InTheFog plan={plan} rooms={rooms} hints={hints} />
        {rivals.map((rival) => (
          <Trail key={rival.seat} rival={rival} />
        ))}
        <Walls rooms={rooms} keys={keys} />
        <Footprints rooms={rooms} />
      </Drawing>
    </>
  );
}
