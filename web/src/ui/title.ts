// Names the tab after the screen that is shown.

import { useEffect } from "preact/hooks";

/** Sets the tab's title. Without a text it is the site's name alone. */
export function useTitle(text?: string): void {
  useEffect(() => {
    document.title = text ? `${text} · Fogbound` : "Fogbound";
  }, [text]);
}
