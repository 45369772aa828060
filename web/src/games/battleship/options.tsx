// The terms of a game of battleship.

import type { JSX } from "preact";
import type { Setup } from "../../engine/types.ts";
import { Segmented } from "../../ui/Segmented.tsx";
import type { OptionsProps } from "../contract.ts";

const FLEETS = [
  { value: "classic", label: "Classic" },
  { value: "ladder", label: "Ladder" },
] as const;

const HINTS = {
  classic: "Ships of 5, 4, 3, 3 and 2 squares.",
  ladder: "Ships of 5, 4, 3, 2 and 1 squares. The smallest is hard to find.",
};

export default function BattleshipOptions({
  setup,
  onChange,
}: OptionsProps<Extract<Setup, { game: "battleship" }>>): JSX.Element {
  return (
    <Segmented
      label="Fleet"
      options={FLEETS}
      value={setup.fleet}
      hint={HINTS[setup.fleet]}
      onChange={(fleet) => onChange({ ...setup, fleet })}
    />
  );
}
