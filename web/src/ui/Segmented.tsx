// A choice among a few, drawn as one bar of radio buttons.

import type { JSX } from "preact";
import { useId } from "preact/hooks";
import "./Segmented.css";

interface Props<Value> {
  label: string;
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange(value: Value): void;
  /** A sentence under the bar, such as what the present choice means. */
  hint?: string;
}

export function Segmented<Value>(props: Props<Value>): JSX.Element {
  const { label, options, value, onChange, hint } = props;
  const id = useId();
  return (
    <fieldset class="segmented" aria-describedby={hint ? id : undefined}>
      <legend>{label}</legend>
      <div class="segmented-bar">
        {options.map((option) => (
          <label key={option.label}>
            <input
              type="radio"
              name={id}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.label}
          </label>
        ))}
      </div>
      {hint && (
        <p id={id} class="muted small">
          {hint}
        </p>
      )}
    </fieldset>
  );
}
