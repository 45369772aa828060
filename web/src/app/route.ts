// Follows the address. Every place is in the fragment, which no server sees.

import { type Signal, signal } from "@preact/signals";

export interface Route {
  /** What stood after the `#` when the visitor arrived. */
  fragment: string;
  /** Counts the arrivals, so that coming to the same place again starts afresh. */
  visit: number;
}

export const route: Signal<Route> = signal({ fragment: location.hash.slice(1), visit: 0 });

function arrive(): void {
  route.value = { fragment: location.hash.slice(1), visit: route.peek().visit + 1 };
}

addEventListener("hashchange", arrive);

/** Goes to a place, such as `#/lobby`. */
export function navigate(hash: string): void {
  if (hash !== location.hash) history.pushState(null, "", hash);
  arrive();
}

/** Changes where a reload leads, and leaves the screen as it is. */
export function replaceAddress(hash: string): void {
  if (hash !== location.hash) history.replaceState(null, "", hash);
}
