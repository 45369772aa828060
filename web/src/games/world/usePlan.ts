// Gets what is the same in every world from the engine, once.

import { useEffect, useState } from "preact/hooks";
import { desk } from "../../engine/desk.ts";
import type { WorldPlan } from "../../engine/types.ts";

let known: WorldPlan | null = null;

/** The world's size, hall and shrines. It is null until the engine has answered. */
export function usePlan(): WorldPlan | null {
  const [plan, setPlan] = useState(known);
  useEffect(() => {
    if (known) return;
    const keep = (answer: WorldPlan): void => {
      known = answer;
      setPlan(answer);
    };
    // A race can be played without the far shrines, so a failure is only reported.
    desk.ask("world_plan", null).then(keep, reportError);
  }, []);
  return plan;
}
