// The terms of a race.

import type { JSX } from "preact";
import type { Setup, WorldMode } from "../../engine/types.ts";
import { Notice } from "../../ui/Notice.tsx";
import { Segmented } from "../../ui/Segmented.tsx";
import type { OptionsProps } from "../contract.ts";
import { deviceWarning } from "./device.ts";
import { MODES } from "./modes.ts";

const MODE_OPTIONS = (Object.keys(MODES) as WorldMode[]).map((value) => ({
  value,
  label: MODES[value].name,
}));
const PLAYER_OPTIONS = [2, 3, 4].map((value) => ({ value, label: `${value}` }));
/** Without a number, the engine takes its usual limit. */
const MOVE_OPTIONS = [
  { value: 40, label: "40" },
  { value: 80, label: "80" },
  { value: null, label: "160" },
  { value: 320, label: "320" },
];
const SHIFT_OPTIONS = [
  { value: null, label: "Never" },
  ...[10, 20, 40].map((value) => ({ value, label: `${value}` })),
];

export default function WorldOptions({
  setup,
  isFriendly,
  isStaked,
  onChange,
}: OptionsProps<Extract<Setup, { game: "world" }>>): JSX.Element {
  const warning = deviceWarning(setup.mode, setup.players);
  return (
    <>
      <Segmented
        label="Rivals"
        options={MODE_OPTIONS}
        value={setup.mode}
        hint={MODES[setup.mode].about}
        onChange={(mode) => onChange({ ...setup, mode, shift: null })}
      />
      {warning && <Notice tone="warning">{warning}</Notice>}
      {!isStaked && (
        <Segmented
          label="Explorers"
          options={PLAYER_OPTIONS}
          value={setup.players}
          hint={
            isFriendly || setup.players === 2 ? undefined : "Each bot makes a step take longer."
          }
          onChange={(players) => onChange({ ...setup, players })}
        />
      )}
      <Segmented
        label="Moves for each"
        options={MOVE_OPTIONS}
        value={setup.moves ?? null}
        hint="Good explorers need about 60. If nobody escapes in time, it is a draw."
        onChange={(moves) => onChange({ ...setup, moves })}
      />
      {setup.mode === "traceless" && (
        <Segmented
          label="Moves between shifts"
          options={SHIFT_OPTIONS}
          value={setup.shift ?? null}
          hint="A shift draws every room anew. You keep your place and your keys."
          onChange={(shift) => onChange({ ...setup, shift })}
        />
      )}
    </>
  );
}
