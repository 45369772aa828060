// The fields of a draft: the solver's pieces, the board's size, the title and the hint.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { LaserCatalogue } from "../../../engine/types.ts";
import { announce } from "../../../ui/announce.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { capitalised } from "../../../ui/words.ts";
import type { Hands } from "../board/hands.ts";
import { PieceTile } from "../board/PieceArt.tsx";
import type { Drafting } from "./drafting.ts";

interface Props {
  drafting: Drafting;
  hands: Hands;
  catalogue: LaserCatalogue;
}

export function Settings({ drafting, hands, catalogue }: Props): JSX.Element {
  const { draft, stock } = drafting.edited;

  function resize(side: "width" | "height", step: number): void {
    hands.inTurn(async () => {
      const length = within(drafting.edited.draft[side] + step, 1, catalogue.longest_side);
      await drafting.amend({ [side]: length });
      announce(`The board is ${drafting.scene.width} by ${drafting.scene.height}.`);
    });
  }

  function give(at: number, step: number): void {
    hands.inTurn(async () => {
      const { counts } = drafting.edited.draft;
      const count = within((counts[at] ?? 0) + step, 0, catalogue.most_of_a_piece);
      await drafting.amend({ counts: counts.with(at, count) });
      announce(`${stock[at]?.name}: ${count}`);
    });
  }

  const steppers = stock.map(({ tool, name, count }, at) => (
    <Stepper key={name} name={`${name}s`} count={count} onStep={(step) => give(at, step)}>
      <PieceTile {...tool} />
    </Stepper>
  ));
  const isFilter = (at: number): boolean => stock[at]?.tool.kind === "filter";
  const filters = stock.reduce((sum, { count }, at) => sum + (isFilter(at) ? count : 0), 0);

  return (
    <>
      <section class="laser-settings card stack">
        <h2>Pieces for the solver</h2>
        <div>{steppers.filter((_, at) => !isFilter(at))}</div>
        <details>
          <summary>Filters: {filters}</summary>
          {steppers.filter((_, at) => isFilter(at))}
        </details>
      </section>
      <section class="laser-settings card stack">
        <h2>The puzzle</h2>
        <TextField
          label="Title"
          value={draft.title}
          onInput={(title) => hands.inTurn(() => drafting.write({ title }))}
        />
        <TextField
          label="Hint, which only the file holds"
          value={draft.hint}
          onInput={(hint) => hands.inTurn(() => drafting.write({ hint }))}
        />
        <div>
          <Stepper name="columns" count={draft.width} onStep={(step) => resize("width", step)} />
          <Stepper name="rows" count={draft.height} onStep={(step) => resize("height", step)} />
        </div>
      </section>
    </>
  );
}

function within(number: number, least: number, most: number): number {
  return Math.min(Math.max(number, least), most);
}

interface StepperProps {
  /** What is counted, in the plural. */
  name: string;
  count: number;
  onStep(step: number): void;
  children?: JSX.Element;
}

function Stepper({ name, count, onStep, children }: StepperProps): JSX.Element {
  return (
    <fieldset class="laser-stepper" aria-label={`${name}: ${count}`}>
      {children}
      <span>{capitalised(name)}</span>
      <button
        type="button"
        class="button quiet icon-only"
        aria-label={`Fewer ${name}`}
        onClick={() => onStep(-1)}
      >
        <Icon name="minus" />
      </button>
      <b>{count}</b>
      <button
        type="button"
        class="button quiet icon-only"
        aria-label={`More ${name}`}
        onClick={() => onStep(1)}
      >
        <Icon name="plus" />
      </button>
    </fieldset>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(text: string): void;
}

/** The draft lags behind what is typed, so it sets the field only while that lacks the focus. */
function TextField({ label, value, onInput }: FieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  return (
    <label class="field">
      {label}
      <input
        ref={input}
        autocomplete="off"
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}
