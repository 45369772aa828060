// What the visitor has chosen, and the page remembers.

import { effect } from "@preact/signals";
import { isRecord, type Stored, stored } from "../ui/stored.ts";

export const THEMES = ["system", "light", "dark"] as const;

export interface Preferences {
  name: string;
  theme: (typeof THEMES)[number];
  /** The relays that stand in for the site's, if there are any. */
  relays: string[];
  /** For each game, the query with which it starts. */
  options: Record<string, string>;
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** The texts in something that should be a list of them. */
export function texts(found: unknown): string[] {
  return Array.isArray(found) ? found.filter(isText) : [];
}

function clean(found: unknown): Preferences {
  const { name, theme, relays, options } = isRecord(found) ? found : {};
  const queries = Object.entries(isRecord(options) ? options : {});
  return {
    name: isText(name) ? name : "",
    theme: THEMES.find((known) => known === theme) ?? "system",
    relays: texts(relays).filter((relay) => /^wss?:\/\//.test(relay)),
    options: Object.fromEntries(queries.map(([game, query]) => [game, isText(query) ? query : ""])),
  };
}

export const preferences: Stored<Preferences> = stored("preferences", 1, clean);

export function prefer(change: Partial<Preferences>): void {
  preferences.set({ ...preferences.value, ...change });
}

/** Keeps the page in the chosen theme from now on. */
export function followTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = preferences.value.theme;
  });
}
