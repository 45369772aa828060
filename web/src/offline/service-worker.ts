// Keeps one whole build of the page, and serves it with or without a network.
//
// A newer build is fetched in the background, and waits until no tab can be harmed by the change.

/** What build/offline.ts puts in front of this script. */
declare const BUILD: {
  /** A text that changes whenever any file does. */
  version: string;
  /** The hash of each file, by its path. */
  files: Record<string, string>;
};

const worker = self as unknown as ServiceWorkerGlobalScope;
const SCOPE = worker.registration.scope;
/** Copies of the page in other folders of the same host have caches of their own. */
const CACHE_PREFIX = `fogbound ${SCOPE} `;
const CACHE = CACHE_PREFIX + BUILD.version;
const SETTINGS = `${SCOPE}site.json`;
/** How long a fresh site.json is awaited before the kept one serves. */
const SETTINGS_PATIENCE_MS = 3000;

/** The address under which a file is kept. Some hosts redirect index.html to its folder. */
function addressOf(path: string): string {
  return path === "index.html" ? SCOPE : SCOPE + path;
}

function kept(address: string): Promise<Response | undefined> {
  return caches.match(address, { cacheName: CACHE, ignoreVary: true });
}

/** Gives this build's copy of a file. It fails if the host has gone over to another build. */
async function obtain(path: string, integrity: string): Promise<Response> {
  const address = addressOf(path);
  if (!path.startsWith("assets/")) return fetch(address, { integrity, cache: "no-cache" });

  // An asset's name holds its hash, so an earlier build's copy or the browser's own will do.
  const earlier = await caches.match(address, { ignoreVary: true });
  const afresh = () => fetch(address, { integrity, cache: "reload" });
  return earlier ?? fetch(address, { integrity, cache: "force-cache" }).catch(afresh);
}

/** Keeps every file, one at a time so that a running game has the network. */
async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const [path, integrity] of Object.entries(BUILD.files)) {
    await cache.put(addressOf(path), await obtain(path, integrity));
  }
  await settings();
}

async function activate(): Promise<void> {
  // A still newer build may be filling its cache. Its own activation clears up instead.
  const isNewest = !worker.registration.installing && !worker.registration.waiting;
  for (const name of await caches.keys()) {
    if (isNewest && name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** Gives the host's current site.json, or else the last one that was seen. */
async function settings(): Promise<Response> {
  const signal = AbortSignal.timeout(SETTINGS_PATIENCE_MS);
  const fresh = await fetch(SETTINGS, { cache: "no-cache", signal }).catch(() => Response.error());
  if (!fresh.ok) return (await kept(SETTINGS)) ?? fresh;
  const copy = fresh.clone();
  // Full storage must not keep the page from its relays.
  await caches
    .open(CACHE)
    .then((cache) => cache.put(SETTINGS, copy))
    .catch(() => undefined);
  return fresh;
}

/** Gives a kept file. One that the browser has thrown away comes from the host. */
async function serve(path: string, request: Request): Promise<Response> {
  const response = await kept(addressOf(path)).catch(() => undefined);
  return response ?? fetch(request);
}

/** Replaces the running build, unless a tab other than the one that asks still uses it. */
async function takeOver(): Promise<void> {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (tabs.filter((tab) => tab.url.startsWith(SCOPE)).length <= 1) await worker.skipWaiting();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(SCOPE)) return;
  const path = address.slice(SCOPE.length) || "index.html";
  if (address === SETTINGS) event.respondWith(settings());
  else if (Object.hasOwn(BUILD.files, path)) event.respondWith(serve(path, event.request));
});

/** Brings a tab of the page to the front. */
async function showTab(): Promise<void> {
  const [tab] = await worker.clients.matchAll({ type: "window" });
  await (tab ? tab.focus() : worker.clients.openWindow(`${SCOPE}#/stakes`));
}

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showTab());
});
