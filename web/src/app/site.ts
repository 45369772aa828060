// What site.json says: the site's relays, and the chains on which it offers stakes.

import { isRecord } from "../ui/stored.ts";
import { isText, texts } from "./preferences.ts";

export interface SiteChain {
  id: number;
  nodes: string[];
  /** The address of a page that gives away the chain's ether. */
  faucet: string | null;
}

export interface Site {
  relays: string[];
  chains: SiteChain[];
}

const EMPTY: Site = { relays: [], chains: [] };

function cleanChain(found: unknown): SiteChain[] {
  if (!isRecord(found) || !Number.isSafeInteger(found.id) || Number(found.id) <= 0) return [];
  const nodes = texts(found.nodes);
  const faucet = isText(found.faucet) && found.faucet.startsWith("https://") ? found.faucet : null;
  return nodes.length > 0 ? [{ id: Number(found.id), nodes, faucet }] : [];
}

async function fetchSite(): Promise<Site> {
  const site: unknown = await (await fetch("site.json")).json();
  if (!isRecord(site) || site.format !== 1) return EMPTY;
  const chains = Array.isArray(site.chains) ? site.chains.flatMap(cleanChain) : [];
  return { relays: texts(site.relays), chains };
}

let fetched: Promise<Site> | undefined;

/** The site's settings. They are empty while site.json cannot be read, and the next call tries again. */
export function readSite(): Promise<Site> {
  fetched ??= fetchSite().catch(() => {
    fetched = undefined;
    return EMPTY;
  });
  return fetched;
}
