// The little that every screen knows of stakes. All else about them is loaded on demand.

import { type Signal, signal } from "@preact/signals";
import { type Stored, stored } from "../ui/stored.ts";

/** Whether a match or some money may need the worker for stakes, which every visit then starts. */
export const needsLookingAfter: Stored<boolean> = stored("stakes", 1, (found) => found === true);

/** Whether this tab has started the worker for stakes, or waits for another tab to let go of it. */
export const areStakesOpen: Signal<boolean> = signal(false);

/** Whether reloading this tab could interrupt a match, an offer or a payment. */
export const mustStayOpen: Signal<boolean> = signal(needsLookingAfter.value);
