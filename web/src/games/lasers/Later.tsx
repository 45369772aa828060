// Spreads the first drawing of a screen over a few frames, so that a slow device is never held up for long.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The parts that wait to be shown, in their order. */
const waiting = new Set<() => void>();
let isScheduled = false;

function schedule(): void {
  if (isScheduled || waiting.size === 0) return;
  isScheduled = true;
  // The timer makes the drawing a task of its own, apart from the frame's layout.
  requestAnimationFrame(() => setTimeout(showNext));
}

function showNext(): void {
  const [show] = waiting;
  if (show) waiting.delete(show);
  show?.();
  isScheduled = false;
  schedule();
}

/** Draws its children in a frame of their own. */
export function Later({ children }: { children: ComponentChildren }): JSX.Element {
  const [isShown, setShown] = useState(false);
  useLayoutEffect(() => {
    const show = (): void => setShown(true);
    waiting.add(show);
    schedule();
    return () => void waiting.delete(show);
  }, []);
  return <>{isShown && children}</>;
}
