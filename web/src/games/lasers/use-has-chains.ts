// Finds out whether this site has bounties at all.

import { readSite } from "../../app/site.ts";
import { useWork } from "./use-work.ts";

/** Whether the site names a chain. Asking reaches no node. */
export function useHasChains(): boolean {
  const work = useWork("site", readSite);
  return work.state === "done" && work.value.chains.length > 0;
}
