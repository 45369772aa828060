// The lock that lets one tab at a time use the stored matches, so that no seat ever signs twice.

const NAME = "fogbound-matches";
/** A page that is being reloaded can hold the lock for a moment longer. */
const PATIENCE_MS = 800;

export type Release = () => void;

function request(options: LockOptions, onStolen: () => void): Promise<Release | null> {
  return new Promise((resolve, reject) => {
    let isHeld = false;
    function hold(lock: Lock | null): Promise<void> | undefined {
      if (!lock) return void resolve(null);
      isHeld = true;
      return new Promise((release) => resolve(release));
    }
    navigator.locks.request(NAME, options, hold).catch((error: unknown) => {
      if (isHeld) onStolen();
      else if (options.signal?.aborted) resolve(null);
      else reject(error);
    });
  });
}

/**
 * Takes the lock, and gives the function that releases it. It gives null if another tab keeps the lock,
 * and fails if the browser denies this page all storage.
 */
export async function lockMatches(steal: boolean, onStolen: () => void): Promise<Release | null> {
  if (steal) return request({ steal }, onStolen);
  const release = await request({ ifAvailable: true }, onStolen);
  return release ?? request({ signal: AbortSignal.timeout(PATIENCE_MS) }, onStolen);
}
