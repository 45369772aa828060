// Lets a visitor pick which of the paths that were shown after the end are on the map.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ExplorerPath } from "../../engine/types.ts";
import { RivalMark, Swatch } from "./marks.tsx";
import type { Rival } from "./rivals.ts";

export interface PathChoice {
  all: readonly ExplorerPath[];
  /** The paths that are on the map. At first that is all of them. */
  drawn: ExplorerPath[];
  toggle(seat: number): void;
}

export function usePathChoice(all: readonly ExplorerPath[]): PathChoice {
  const [hidden, setHidden] = useState<number[]>([]);
  return {
    all,
    drawn: all.filter((path) => !hidden.includes(path.seat)),
    toggle: (seat) =>
      setHidden(hidden.includes(seat) ? hidden.filter((it) => it !== seat) : [...hidden, seat]),
  };
}

export function PathPicker(props: { paths: PathChoice; rivals: Rival[] }): JSX.Element | null {
  const { paths, rivals } = props;
  if (paths.all.length === 0) return null;
  const hasPath = (rival: Rival): boolean => paths.all.some((path) => path.seat === rival.seat);
  return (
    <div class="world-paths row">
      {rivals.filter(hasPath).map(({ seat, number, name, path }) => (
        <label key={seat} class="check">
          <input type="checkbox" checked={path !== undefined} onChange={() => paths.toggle(seat)} />
          <Swatch>
            <RivalMark number={number} />
          </Swatch>
          <span>
            Path of <bdi>{name}</bdi>
          </span>
        </label>
      ))}
    </div>
  );
}
