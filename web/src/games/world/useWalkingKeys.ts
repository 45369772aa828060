// Lets the arrow keys and WASD walk from anywhere on the page, and Escape stop a journey.

import { useEffect, useRef } from "preact/hooks";
import type { Way } from "../../engine/types.ts";
import type { Steering } from "./useSteering.ts";

/** Keys by their place, so that WASD is the same cluster on every layout. */
const WAYS_BY_KEY: Record<string, Way> = {
  ArrowUp: "up",
  ArrowRight: "right",
  ArrowDown: "down",
  ArrowLeft: "left",
  KeyW: "up",
  KeyD: "right",
  KeyS: "down",
  KeyA: "left",
};

/** The elements that have their own use for these keys. */
const KEEPS_KEYS = "input, select, textarea, dialog, [popover], [tabindex='0']";

export function useWalkingKeys(steering: Steering, isLive: boolean): void {
  const latest = useRef(steering);
  latest.current = steering;

  useEffect(() => {
    if (!isLive) return;
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.target instanceof Element && event.target.closest(KEEPS_KEYS)) return;
      const { walk, stop, isBusy, canStop } = latest.current;
      if (event.key === "Escape" && canStop) stop();
      const way = WAYS_BY_KEY[event.key] ?? WAYS_BY_KEY[event.code];
      if (!way) return;
      event.preventDefault();
      // A key that is held down walks on, but lines up nothing that would outlast it.
      if (!(event.repeat && isBusy)) walk(way);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [isLive]);
}
