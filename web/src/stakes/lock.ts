// The lock that lets one tab at a time run the worker for stakes, so that no play account signs twice.

const NAME = "fogbound-stakes";
/** A page that is being reloaded can hold the lock for a moment longer. */
const PATIENCE_MS = 800;

export interface LockWatcher {
  /** This tab has the lock now. */
  onHeld(): void;
  /** Another tab has the lock, and this one is next in line. */
  onElsewhere(): void;
  /** The browser denies this page all locks. */
  onDenied(): void;
}

/** Asks for the lock, and asks again whenever another tab takes it. It gives the function that ends that. */
export function seekLock(steal: boolean, watcher: LockWatcher): () => void {
  const seeking = new AbortController();
  const { signal } = seeking;
  const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));

  function request(options: LockOptions): void {
    let isHeld = false;
    const waiting = setTimeout(() => signal.aborted || watcher.onElsewhere(), PATIENCE_MS);
    navigator.locks
      .request(NAME, options, () => {
        clearTimeout(waiting);
        isHeld = true;
        if (!signal.aborted) watcher.onHeld();
        return ended;
      })
      .catch(() => {
        clearTimeout(waiting);
        if (signal.aborted) return;
        if (!isHeld) return watcher.onDenied();
        watcher.onElsewhere();
        request({ signal });
      });
  }

  request(steal ? { steal } : { signal });
  return () => seeking.abort();
}
