// The system's notifications, which reach a visitor who is looking at something else.

/** Asks for leave to notify. Browsers allow that only on a click. */
export function askToNotify(): void {
  if (globalThis.Notification?.permission === "default") void Notification.requestPermission();
}

async function show(title: string, options: NotificationOptions): Promise<void> {
  // On Android only a service worker can notify.
  const registration = await navigator.serviceWorker?.getRegistration();
  if (registration?.active) return registration.showNotification(title, options);
  new Notification(title, options).onclick = () => focus();
}

/** Notifies, unless the visitor is looking at this tab. It replaces the last notification with this tag. */
export function notify(title: string, body: string, tag: string): void {
  const isWatched = !document.hidden && document.hasFocus();
  if (isWatched || globalThis.Notification?.permission !== "granted") return;
  const options = { body, tag, renotify: true, icon: "icon.svg" };
  // The tab's title says the same, so a failure needs no message.
  show(title, options).catch(() => undefined);
}
