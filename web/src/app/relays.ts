// The relays that the site names, and those that the visitor uses.

import { preferences } from "./preferences.ts";
import { readSite } from "./site.ts";

/** A relay's address in one spelling. A path, such as "/", is on the page's own host. */
export function normalised(relay: string): string {
  try {
    const address = new URL(relay, location.href.replace(/^http/, "ws"));
    address.hash = "";
    return address.href;
  } catch {
    return relay;
  }
}

/** The site's relays. There are none while site.json cannot be read. */
export async function siteRelays(): Promise<string[]> {
  const { relays } = await readSite();
  return relays.map((relay) => (relay.startsWith("/") ? normalised(relay) : relay));
}

/** The relays on which the visitor hosts, and whose lobby they see. */
export async function homeRelays(): Promise<string[]> {
  const own = preferences.value.relays;
  return own.length > 0 ? own : siteRelays();
}

/** Those of some relays that are not among the known ones. */
export function strangers(relays: string[], known: string[]): string[] {
  const addresses = known.map(normalised);
  return relays.filter((relay) => !addresses.includes(normalised(relay)));
}
