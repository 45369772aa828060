// A game's options, which are remembered as they are changed.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { GAME_NAMES, inviteHash, playHash, rememberedPlan, rememberPlan } from "../app/plan.ts";
import type { Level, ScreenName } from "../engine/types.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { GameOptions } from "./GameOptions.tsx";
import { NameField } from "./NameField.tsx";

const OPPONENTS = [
  { value: false, label: "A bot" },
  { value: true, label: "A friend" },
];

const LEVELS: { value: Level; label: string }[] = [
  { value: "easy", label: "Easy" },
  { value: "normal", label: "Normal" },
  { value: "hard", label: "Hard" },
];

interface Props {
  game: ScreenName;
  onClose(): void;
}

export default function OptionsDialog({ game, onClose }: Props): JSX.Element {
  const [isFriendly, setIsFriendly] = useState(false);
  const plan = rememberedPlan(game);
  return (
    <Dialog title={GAME_NAMES[game]} onClose={onClose}>
      <Segmented label="Against" options={OPPONENTS} value={isFriendly} onChange={setIsFriendly} />
      {isFriendly ? (
        <NameField />
      ) : (
        <Segmented
          label="Level"
          options={LEVELS}
          value={plan.level}
          onChange={(level) => rememberPlan(game, { ...plan, level })}
        />
      )}
      <GameOptions
        setup={plan.setup}
        isFriendly={isFriendly}
        onChange={(setup) => rememberPlan(game, { ...plan, setup })}
      />
      <a class="button primary" href={isFriendly ? inviteHash(game, plan) : playHash(game, plan)}>
        {isFriendly ? "Invite a friend" : "Play"}
      </a>
      {isFriendly && (
        <a class="button" href={`#/stakes/new/${game}`}>
          Play for a stake
        </a>
      )}
    </Dialog>
  );
}
