// Starts the worker for stakes, and holds back what needs it until it runs in this tab.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Notice } from "../ui/Notice.tsx";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { sentence } from "../ui/words.ts";
import { openStakes, standing, takeOver } from "./service.ts";

export function ServiceGate({ children }: { children: ComponentChildren }): JSX.Element {
  const now = standing.value;
  useLayoutEffect(openStakes, []);
  if (now.is === "running") return <>{children}</>;
  if (now.is === "elsewhere") {
    return (
      <div class="stack">
        <Notice>
          <strong>Another tab looks after your stakes.</strong> This one takes over when that one
          closes. If you take over now, matches go on here, and an open offer there ends.
        </Notice>
        <button type="button" class="button primary" onClick={takeOver}>
          Take over here
        </button>
      </div>
    );
  }
  if (now.is !== "failing") return <ProgressBar label="Opening your stakes" />;
  return (
    <Notice tone="error">
      <strong>
        {now.kind === "no_storage"
          ? "Stakes need storage, which this browser does not give."
          : "Your stakes cannot be opened. Trying again."}
      </strong>{" "}
      {sentence(now.message)}
    </Notice>
  );
}
