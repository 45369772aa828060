// The terms of a match of hangman.

import type { JSX } from "preact";
import type { Setup } from "../../engine/types.ts";
import { Segmented } from "../../ui/Segmented.tsx";
import type { OptionsProps } from "../contract.ts";

const ROLES = [
  { value: false, label: "Guess" },
  { value: true, label: "Hide a word" },
];

const SWAP = "You swap roles after the first word. Fewer wrong guesses win.";

const LEGS = [
  { value: false, label: "One word" },
  { value: true, label: "One each" },
];

export default function HangmanOptions({
  setup,
  isStaked,
  onChange,
}: OptionsProps<Extract<Setup, { game: "hangman" }>>): JSX.Element {
  return (
    <>
      {!isStaked && (
        <Segmented
          label="Words"
          options={LEGS}
          value={setup.has_two_legs}
          hint={setup.has_two_legs ? SWAP : "The guesser has six lives to find the word."}
          onChange={(has_two_legs) => onChange({ ...setup, has_two_legs })}
        />
      )}
      <Segmented
        label={setup.has_two_legs ? "You first" : "You"}
        options={ROLES}
        value={setup.sets_first}
        hint={isStaked ? SWAP : undefined}
        onChange={(sets_first) => onChange({ ...setup, sets_first })}
      />
    </>
  );
}
