// A short message in a tinted box, whose icon also tells its tone.

import type { ComponentChildren, JSX } from "preact";
import { Icon } from "./Icon.tsx";
import "./Notice.css";

interface Props {
  /** A warning or an error is read out when it appears. */
  tone?: "info" | "warning" | "error";
  /** If it is given, the box has a button that calls it. */
  onDismiss?(): void;
  children: ComponentChildren;
}

export function Notice({ tone = "info", onDismiss, children }: Props): JSX.Element {
  return (
    <div class={`notice notice-${tone}`} role={tone === "info" ? undefined : "alert"}>
      <Icon name={tone === "info" ? "info" : "warning"} />
      <div>{children}</div>
      {onDismiss && (
        <button
          type="button"
          class="button quiet icon-only"
          aria-label="Dismiss"
          onClick={onDismiss}
        >
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}
