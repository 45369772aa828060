// Whether the browser has promised to keep this site's files. A private window never does.
// No page can tell such a window from an ordinary one without the promise, so the page warns both.

import { useEffect, useState } from "preact/hooks";

/** Whether the promise has been given. It is asked again whenever `occasion` changes. */
export function useIsPersisted(occasion?: unknown): boolean {
  const [isPersisted, setIsPersisted] = useState(false);
  useEffect(() => {
    navigator.storage?.persisted?.().then(setIsPersisted, () => setIsPersisted(false));
  }, [occasion]);
  return isPersisted;
}

/** Asks for the promise. Some browsers ask the visitor in turn, so only a click leads here. */
export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist?.().catch(() => false);
}
