// Turns the player's wishes into choices, and remembers where they lead until the engine is there.

import { useState } from "preact/hooks";
import type { Coordinates, Way, WorldChoice, WorldView } from "../../engine/types.ts";
import { announce } from "../../ui/announce.ts";
import type { SeatProps } from "../contract.ts";
import { beside, findAt, isSame } from "./grid.ts";
import { obstacle } from "./words.ts";

/** The most steps that may wait behind the one that is under way. */
const MOST_AHEAD = 3;

/** What the player has asked for since the last question. */
interface Errand {
  /** The rooms on the way, from the one in which it began. */
  rooms: Coordinates[];
  /** The commands that the engine had taken when the last part was asked for. */
  commandsTaken: number;
}

export interface Steering {
  /** The room in which the explorer stands, and then those that it is expected to enter. */
  ahead: Coordinates[];
  /** Whether something has been asked for, and the engine has not asked again. */
  isBusy: boolean;
  /** Whether the explorer is on its way to a room, or has yet to see the one that it is in. */
  isWalking: boolean;
  /** Whether there are moves that stopping would take back. */
  canStop: boolean;
  /** Why the last wish came to nothing. */
  hindrance: string | null;
  walk(way: Way): void;
  travel(goal: Coordinates): void;
  /** Makes a move that leads through no door. */
  make(choice: "stay" | "hall"): void;
  stop(): void;
}

/** The rooms from the explorer to a destination, by the engine's route. Other places have none. */
export function routeTo(view: WorldView, goal: Coordinates): Coordinates[] {
  const destination = findAt(view.destinations, goal);
  if (!destination) return [];
  return destination.moves > 1
    ? [...routeTo(view, destination.before), goal]
    : [view.position, goal];
}

export function useSteering(props: SeatProps<WorldView, WorldChoice>): Steering {
  const { view, choices, snapshot, isLive, choose, command } = props;
  const [lastErrand, setErrand] = useState<Errand | null>(null);
  const [refused, setRefused] = useState<{ reason: string; at: Coordinates } | null>(null);

  const commandsTaken = snapshot?.commands_taken ?? 0;
  const isAskedAgain = choices !== null && commandsTaken > (lastErrand?.commandsTaken ?? 0);
  const errand = isLive && !isAskedAgain ? lastErrand : null;
  if (lastErrand && !errand) setErrand(null);

  const reached = errand?.rooms.findIndex((at) => isSame(at, view.position)) ?? -1;
  const ahead = errand && reached >= 0 ? errand.rooms.slice(reached) : [view.position];
  const queued = snapshot?.queued ?? 0;

  const refuse = (reason: string): void => {
    setRefused({ reason, at: view.position });
    announce(reason);
  };
  const send = (choice: WorldChoice, rooms: Coordinates[]): void => {
    // Stopping cannot take back a direct answer, so a journey is always queued.
    const isStep = typeof choice === "string";
    if (isStep && choices && !errand) choose(choice);
    else command({ command: "queue", choice });
    setErrand({ rooms, commandsTaken });
    setRefused(null);
  };
  const stop = (): void => {
    command({ command: "clear_queue" });
    if (errand) setErrand({ rooms: [view.position], commandsTaken });
  };

  return {
    ahead,
    isBusy: errand !== null,
    isWalking: isLive && (ahead.length > 1 || view.here === null),
    canStop: isLive && (queued > 0 || ahead.length > 2),
    hindrance: refused && isSame(refused.at, view.position) ? refused.reason : null,
    stop,
    walk(way) {
      if (ahead.length > MOST_AHEAD + 1) return;
      const from = ahead.at(-1) ?? view.position;
      const room = findAt(view.rooms, from);
      const reason = room?.is_certain ? obstacle(room, way) : null;
      if (reason) refuse(reason);
      else send(way, [...ahead, beside(from, way)]);
    },
    travel(goal) {
      // A double click names the same room twice, and the second must not undo the first.
      if (errand && isSame(goal, errand.rooms.at(-1) ?? goal)) return;
      const route = routeTo(view, goal);
      const isOnTheWay = errand !== null || view.here === null;
      if (isOnTheWay) stop();
      if (isSame(goal, view.position)) return;
      // Between two rooms the routes are not known yet, so the engine judges the goal on arrival.
      if (route.length === 0 && !isOnTheWay) refuse("You know no way there yet.");
      else send({ travel: goal }, route.length > 0 ? route : [view.position, goal]);
    },
    make(choice) {
      if (queued < MOST_AHEAD) send(choice, choice === "hall" ? [] : ahead);
    },
  };
}
