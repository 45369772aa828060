// The map of one explorer, with its controls.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Coordinates, WorldChoice, WorldView } from "../../engine/types.ts";
import { announce } from "../../ui/announce.ts";
import { capitalised, counted } from "../../ui/words.ts";
import type { SeatProps } from "../contract.ts";
import { Camera, Drawing } from "./Camera.tsx";
import { Controls } from "./Controls.tsx";
import { Dungeon } from "./Dungeon.tsx";
import { Explorer, Light, Other, Others, Veils } from "./figures.tsx";
import { beside, isSame, wayBetween } from "./grid.ts";
import { Keyring, MovesLeft, Standings, WholeMapButton } from "./labels.tsx";
import { PathPicker, usePathChoice } from "./paths.tsx";
import { extentOf, type Rival, rivalsOf, withRivalsRooms } from "./rivals.ts";
import { Route, WaysOn } from "./signs.tsx";
import { usePlan } from "./usePlan.ts";
import { routeTo, type Steering, useSteering } from "./useSteering.ts";
import { useWalkingKeys } from "./useWalkingKeys.ts";
import { bearing, doorsOf, placeName, signsOf } from "./words.ts";
import "./world.css";

/** How far the explorer goes towards a door before the step is through, in rooms. */
const LEAN = 0.3;

export function Seat(props: SeatProps<WorldView, WorldChoice>): JSX.Element {
  const { view, snapshot, isLive } = props;
  const plan = usePlan();
  const steering = useSteering(props);
  useWalkingKeys(steering, isLive);
  useRoomAnnouncements(view, isLive);

  const paths = usePathChoice(view.shown_paths);
  const others = view.explorers.filter((explorer) => explorer.seat !== view.seat);
  const rivals = rivalsOf(others, paths.drawn, snapshot);
  const rooms = withRivalsRooms(view.rooms, rivals);
  const [wantsWhole, setWantsWhole] = useState<boolean | null>(null);
  const isWhole = wantsWhole ?? paths.all.length > 0;

  const [hovered, setHovered] = useState<Coordinates | null>(null);
  const hover = (room: Coordinates | null): void =>
    setHovered((last) => (last && room && isSame(last, room) ? last : room));
  const offered = isLive && hovered && !steering.isBusy ? routeTo(view, hovered) : [];

  const next = steering.ahead[1];
  const way = next && view.here && wayBetween(view.position, next);
  const stance = way ? beside(view.position, way, LEAN) : view.position;

  const offer =
    hovered &&
    offered.length > 0 &&
    `${placeName(view, plan?.shrines ?? [], hovered)}: ${counted(offered.length - 1, "move")}`;
  const underfoot = view.here ? placeOf(view) : "Into the fog…";

  return (
    <section class="world" aria-label="The hidden world" data-state={stateOf(props, steering)}>
      <div class="world-window">
        <Camera
          label={mapLabel(view, rivals)}
          focus={isWhole ? null : view.position}
          extent={[view.position, ...extentOf(rooms, rivals)]}
          canPick={offered.length > 0}
          onPick={isLive ? steering.travel : undefined}
          onHover={hover}
        >
          <Dungeon
            plan={plan}
            rooms={rooms}
            rivals={rivals}
            keys={view.keys}
            hints={view.shrine_hints}
            light={<Light at={stance} isWalking={steering.isWalking} />}
          />
          <Veils rooms={view.rooms} />
          <Drawing>
            {paths.all.length === 0 && <WaysOn rooms={rooms} />}
            <Route steps={offered.length > 0 ? offered : steering.ahead} />
          </Drawing>
          <Explorer at={stance} />
          <Others rivals={rivals} />
          {view.company > 0 && <Other at={view.position} number="?" />}
        </Camera>
        <div class="world-top">
          <Keyring keys={view.keys} />
          <MovesLeft made={view.moves} limit={view.move_limit} toShift={view.moves_to_shift} />
          <WholeMapButton isWhole={isWhole} onClick={() => setWantsWhole(!isWhole)} />
          <Standings rivals={rivals} />
        </div>
        <p class="world-label world-caption" data-urgent={steering.hindrance ? true : undefined}>
          {steering.hindrance || offer || underfoot}
        </p>
      </div>
      {isLive && <Controls view={view} steering={steering} />}
      <PathPicker paths={paths} rivals={rivals} />
    </section>
  );
}

/** What the screen waits for, for programs that drive the page. */
function stateOf(props: SeatProps<WorldView, WorldChoice>, steering: Steering): string {
  if (!props.isLive) return "over";
  return props.snapshot && props.choices && !steering.isBusy ? "asked" : "waiting";
}

/** Names the room underfoot, with any signs of others. */
function placeOf({ here, company }: WorldView): string {
  return here ? `${capitalised(here.name)}. ${signsOf(here, company)}`.trim() : "";
}

/** Tells all that somebody who cannot see the map needs of its middle. */
function mapLabel(view: WorldView, rivals: Rival[]): string {
  const { position, here } = view;
  const place = `Map. You are at column ${position.x}, row ${position.y}.`;
  const room = here ? [placeOf(view), doorsOf(here)] : [];
  const others = rivals.flatMap((rival) =>
    rival.position ? [`${rival.name}: ${bearing(position, rival.position)}.`] : [],
  );
  return [place, ...room, ...others].join(" ");
}

/** Reads out each room as the explorer sees it. */
function useRoomAnnouncements(view: WorldView, isLive: boolean): void {
  const { position, here } = view;
  const text = isLive && here ? `${placeOf(view)} ${doorsOf(here)}` : null;
  useEffect(() => {
    if (text) announce(text);
  }, [text, position.x, position.y]);
}
