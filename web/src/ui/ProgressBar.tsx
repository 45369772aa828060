// Shows how far some long work has come.

import type { JSX } from "preact";
import { capitalised } from "./words.ts";
import "./ProgressBar.css";

interface Props {
  label: string;
  done?: number;
  /** How much there is to do. If it is 0 or left out, the bar shows only that work goes on. */
  total?: number;
}

export function ProgressBar({ label, done = 0, total = 0 }: Props): JSX.Element {
  const percent = total > 0 ? Math.min(100, Math.round((100 * done) / total)) : undefined;
  return (
    <div class="progress">
      <span aria-hidden="true">{capitalised(label)}</span>
      <div role="progressbar" aria-label={label} aria-valuenow={percent}>
        <div style={percent === undefined ? {} : { scale: `${percent / 100} 1` }} />
      </div>
    </div>
  );
}
