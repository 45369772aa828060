// The labels that lie on the map: keys, moves, and how the rivals stand.

import type { JSX } from "preact";
import type { BiomeName } from "../../engine/types.ts";
import { counted } from "../../ui/words.ts";
import { BIOMES, KeyMark, RivalMark, Swatch } from "./marks.tsx";
import type { Rival } from "./rivals.ts";

/** With this many moves left, the count turns into a warning. */
const FEW_MOVES = 10;

export function Keyring({ keys }: { keys: readonly BiomeName[] }): JSX.Element {
  return (
    <ul class="world-label world-keyring plain-list" aria-label="Keys">
      {BIOMES.map((biome) => (
        <li key={biome} class={`world-${biome}`} data-held={keys.includes(biome) || undefined}>
          <Swatch>
            <KeyMark biome={biome} />
          </Swatch>
          <span class="visually-hidden">
            {biome} key: {keys.includes(biome) ? "held" : "missing"}
          </span>
        </li>
      ))}
    </ul>
  );
}

interface MovesProps {
  made: number;
  limit: number;
  toShift?: number | null;
}

export function MovesLeft({ made, limit, toShift }: MovesProps): JSX.Element {
  const left = limit - made;
  return (
    <p class="world-label world-moves" data-urgent={(left > 0 && left <= FEW_MOVES) || undefined}>
      <span>{counted(left, "move")} left</span>
      {toShift && toShift < left ? <small> Shift in {toShift}</small> : null}
    </p>
  );
}

/** What everybody knows of an explorer beyond its place, if there is anything. */
function standingOf({ status, has_found_last_key }: Rival): string | null {
  if (status === "escaped") return "escaped";
  if (status === "dropped_out") return "dropped out";
  return has_found_last_key ? "found the last key" : null;
}

/** Names each rival who is on the map, or of whom there is news. */
export function Standings({ rivals }: { rivals: Rival[] }): JSX.Element | null {
  const listed = rivals.filter((rival) => rival.position || standingOf(rival));
  if (listed.length === 0) return null;
  return (
    <ul class="world-standings plain-list" aria-label="Explorers">
      {listed.map((rival) => (
        <li
          key={rival.seat}
          class="world-label"
          data-urgent={(rival.has_found_last_key && rival.status === "exploring") || undefined}
        >
          <Swatch>
            <RivalMark number={rival.number} />
          </Swatch>
          <bdi>{rival.name}</bdi> {standingOf(rival)}
        </li>
      ))}
    </ul>
  );
}

/** The switch between following the explorer and seeing all that is known. */
export function WholeMapButton(props: { isWhole: boolean; onClick(): void }): JSX.Element {
  const outward = "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5";
  const inward = "M4 9h5V4m6 0v5h5m0 6h-5v5m-6 0v-5H4";
  return (
    <button
      type="button"
      class="button icon-only"
      aria-label="Whole map"
      title="Whole map"
      aria-pressed={props.isWhole}
      onClick={props.onClick}
    >
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d={props.isWhole ? inward : outward} />
      </svg>
    </button>
  );
}
