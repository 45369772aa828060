// Starts the service worker that keeps the page for use without a network.

import { route } from "../app/route.ts";
import { mustStayOpen } from "../app/stakes-flags.ts";
import { engineModule } from "../engine/module.ts";

const HOME_FRAGMENTS = ["", "/"];

/** Changes to a newer build when the visitor arrives at the home screen, unless a stake needs the tab. */
function updateAtHome(registration: ServiceWorkerRegistration): void {
  let isAsking = false;
  route.subscribe(({ fragment }) => {
    if (!HOME_FRAGMENTS.includes(fragment) || !registration.waiting || mustStayOpen.peek()) return;
    isAsking = true;
    registration.waiting.postMessage("take over");
  });
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (isAsking && !mustStayOpen.value) location.reload();
  });
}

async function register(): Promise<void> {
  await document.fonts.ready;
  // The service worker then finds the engine in the browser's cache, and does not download it again.
  await engineModule();
  const registration = await navigator.serviceWorker.register("service-worker.js");
  if (navigator.serviceWorker.controller) updateAtHome(registration);
}

/** Keeps the page for offline use, once the first screen is up. */
export function startOffline(): void {
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  // Without a service worker the page still works online, so a failure needs no message.
  const start = () => setTimeout(() => register().catch(() => undefined));
  addEventListener("load", () => requestAnimationFrame(start), { once: true });
}
