// Tells a screen reader what has happened, without moving the focus.

/** How long a line stays in the region, which is long enough for it to be picked up. */
const LINGER_MS = 7000;

const region: HTMLElement = document.createElement("div");
region.className = "visually-hidden";
region.setAttribute("aria-live", "polite");
document.body.append(region);

/** Reads a text out, after any that are still being read. */
export function announce(text: string): void {
  const line = document.createElement("p");
  line.textContent = text;
  // All that is outside a modal dialog is inert, and so would not be read.
  const openRegion = document.querySelector("dialog[open] [aria-live].visually-hidden") ?? region;
  openRegion.append(line);
  setTimeout(() => line.remove(), LINGER_MS);
}
