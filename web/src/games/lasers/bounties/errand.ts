// One job about bounties, with what it has told the page.

import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { BountyErrand, BountyNews } from "../../../engine/types.ts";
import type { Job } from "../../../stakes/job.ts";
import { startJob } from "../../../stakes/service.ts";

export type NewsOf<Kind> = Extract<BountyNews, { bounty: Kind }>;

export class Errand {
  readonly job: Job;
  readonly #news = signal<BountyNews[]>([]);

  /** `allowed` has the relays of strangers that the visitor has agreed to reach. */
  constructor(errand: BountyErrand, allowed: string[] = []) {
    this.job = startJob({ task: "bounty", errand }, allowed);
    this.job.listen((event) => {
      if (event.event === "bounty") this.#news.value = [...this.#news.value, event.news];
    });
  }

  /** All news of one kind, oldest first. */
  all<Kind extends BountyNews["bounty"]>(kind: Kind): NewsOf<Kind>[] {
    return this.#news.value.filter((news): news is NewsOf<Kind> => news.bounty === kind);
  }

  /** The latest news of one kind. */
  latest<Kind extends BountyNews["bounty"]>(kind: Kind): NewsOf<Kind> | undefined {
    return this.all(kind).at(-1);
  }

  get isRunning(): boolean {
    return this.job.ending.value === null;
  }

  /** Why it has failed, if it has. */
  get failure(): string | undefined {
    const ending = this.job.ending.value;
    return ending?.event === "failed" ? ending.message : undefined;
  }
}

export type Start = (errand: BountyErrand, allowed?: string[]) => void;

/** Gives a component's latest errand, and the way to start one. It is told to leave when it is no longer shown. */
export function useErrand(): [Errand | undefined, Start] {
  const [errand, setErrand] = useState<Errand>();
  useLayoutEffect(() => () => errand?.job.leave(), [errand]);
  return [errand, (wanted, allowed) => setErrand(new Errand(wanted, allowed))];
}

/** Runs an errand as soon as a component is shown, and gives the way to run it again. */
export function useLookup(wanted: BountyErrand): [Errand | undefined, () => void] {
  const [errand, start] = useErrand();
  useEffect(() => start(wanted), [JSON.stringify(wanted)]);
  return [errand, () => start(wanted)];
}
