// Moves the focus when a screen changes by itself.

import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** Gives a ref whose element takes the focus when it appears, and whenever `subject` changes. */
export function useFocusOnArrival<Target extends HTMLElement>(
  subject?: unknown,
): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useEffect(() => target.current?.focus(), [subject]);
  return target;
}

/** Gives the focus to the page's content if the element that had it has gone. */
export function rescueFocus(): void {
  if (document.activeElement !== document.body) return;
  document.querySelector("main")?.focus({ preventScroll: true });
}
