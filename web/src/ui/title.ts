// Names the tab after the screen that is shown, unless something elsewhere needs the visitor more.

import { effect, type Signal, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";

const screenTitle: Signal<string | undefined> = signal();

/** A text that takes the place of the screen's own title while it is there. */
export const urgentTitle: Signal<string | undefined> = signal();

effect(() => {
  const text = urgentTitle.value ?? screenTitle.value;
  document.title = text ? `${text} · Fogbound` : "Fogbound";
});

/** Sets the tab's title. Without a text it is the site's name alone. */
export function useTitle(text?: string): void {
  useEffect(() => {
    screenTitle.value = text;
  }, [text]);
}
