// The chains on which this site offers stakes, with their names and the nodes that the visitor uses.

import { type Signal, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { texts } from "../app/preferences.ts";
import { readSite, type SiteChain } from "../app/site.ts";
import { desk } from "../engine/desk.ts";
import { isRecord, type Stored, stored } from "../ui/stored.ts";

export interface Chain extends SiteChain {
  name: string;
  /** The address of its block explorer. */
  explorer: string | null;
}

/** For each chain's id, the nodes that stand in for the site's. */
export const ownNodes: Stored<Record<string, string[]>> = stored("nodes", 1, (found) => {
  const entries = Object.entries(isRecord(found) ? found : {});
  return Object.fromEntries(entries.map(([id, nodes]) => [id, texts(nodes)]));
});

/** The site's chains. It is null until `loadChains` has read them. */
export const chains: Signal<Chain[] | null> = signal(null);

async function describe(chain: SiteChain): Promise<Chain> {
  const unknown = { name: `chain ${chain.id}`, explorer: null };
  return { ...chain, ...(await desk.ask("describe_chain", chain.id).catch(() => unknown)) };
}

/** Reads the site's chains. That reaches no node. */
export async function loadChains(): Promise<Chain[]> {
  if (chains.value?.length) return chains.value;
  chains.value = await Promise.all((await readSite()).chains.map(describe));
  return chains.value;
}

/** Gives the site's chains once they are known. */
export function useChains(): Chain[] | null {
  useEffect(() => void loadChains(), []);
  return chains.value;
}

export function findChain(id: number): Chain | undefined {
  return chains.value?.find((chain) => chain.id === id);
}

export function chainName(id: number): string {
  return findChain(id)?.name ?? `chain ${id}`;
}

/** The nodes through which the visitor reads a chain. */
export function nodesOf(chain: SiteChain): string[] {
  const own = ownNodes.value[chain.id] ?? [];
  return own.length > 0 ? own : chain.nodes;
}
