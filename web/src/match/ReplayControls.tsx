// Steps through a match that is over: by buttons, by a slider, by the arrow keys, or by itself.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "../ui/Icon.tsx";
import type { Running } from "./state.ts";
import "./ReplayControls.css";

const STEP_MS = 800;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  runner: Running;
  /** The number of rounds that the board shows. */
  round: number;
  rounds: number;
}

/** Whether a key press is free for the replay. A board, a field or a dialog may have its own use for it. */
function isFree(event: KeyboardEvent): boolean {
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isInControl = event.target instanceof Element && event.target.closest("input, dialog");
  return !hasModifier && !isInControl && !event.defaultPrevented;
}

export function ReplayControls({ runner, round, rounds }: Props): JSX.Element {
  const [wanted, setWanted] = useState(round);
  const [isPlaying, setIsPlaying] = useState(false);
  const asked = useRef(round);
  const info = runner.state.value.info.value;
  const canSave = !!info?.invitation && runner.activity?.activity !== "replay_file";

  function move(to: (from: number) => number): void {
    setIsPlaying(false);
    setWanted((from) => Math.min(rounds, Math.max(0, to(from))));
  }

  function togglePlaying(): void {
    if (!isPlaying && wanted === rounds) setWanted(0);
    setIsPlaying(!isPlaying);
  }

  useEffect(() => {
    if (wanted !== asked.current) runner.order({ order: "seek", round: wanted });
    asked.current = wanted;
  }, [runner, wanted]);

  useEffect(() => {
    if (!isPlaying || round !== wanted) return;
    if (round === rounds) return setIsPlaying(false);
    const timer = setTimeout(() => setWanted(round + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, round, rounds, wanted]);

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const step = KEY_STEPS[event.key];
      if (step && isFree(event)) move((from) => from + step);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [rounds]);

  function button(label: string, icon: IconName, to: (from: number) => number): JSX.Element {
    return (
      <button type="button" class="button quiet" aria-label={label} onClick={() => move(to)}>
        <Icon name={icon} />
      </button>
    );
  }

  return (
    <section class="replay panel card stack" aria-label="Replay">
      <div class="replay-slider">
        <input
          type="range"
          aria-label="Round"
          min={0}
          max={rounds}
          value={wanted}
          onInput={({ currentTarget: { valueAsNumber } }) => move(() => valueAsNumber)}
        />
        <span>
          Round {round} of {rounds}
        </span>
      </div>
      <div class="replay-buttons">
        {button("First round", "first", () => 0)}
        {button("Previous round", "previous", (from) => from - 1)}
        <button
          type="button"
          class="button primary icon-only"
          aria-label={isPlaying ? "Pause" : "Play"}
          onClick={togglePlaying}
        >
          <Icon name={isPlaying ? "pause" : "play"} />
        </button>
        {button("Next round", "next", (from) => from + 1)}
        {button("Last round", "last", () => rounds)}
        {canSave && (
          <button
            type="button"
            class="button icon-only"
            aria-label="Save as a file"
            title="Save as a file"
            onClick={() => runner.order({ order: "save" })}
          >
            <Icon name="download" />
          </button>
        )}
      </div>
    </section>
  );
}
