// Loads what looks after stakes as soon as there are any, and draws its bar above every screen.

import { effect, signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { Notice } from "../ui/Notice.tsx";
import { areStakesOpen, needsLookingAfter } from "./stakes-flags.ts";

const loaded = signal<ComponentType | null>(null);

function Missing(): JSX.Element {
  return (
    <Notice tone="error">
      The part of this page that looks after your stakes could not be loaded. Reload the page.
    </Notice>
  );
}

async function load(): Promise<void> {
  try {
    const { Bar, keepVigil } = await import("../stakes/Bar.tsx");
    if (loaded.value !== Bar) keepVigil();
    loaded.value = Bar;
  } catch {
    loaded.value = Missing;
  }
}

// This is no hook, since those wait for a frame or a timer, and a hidden tab gets neither in time.
effect(() => {
  if (needsLookingAfter.value || areStakesOpen.value) void load();
});

export function StakesBar(): JSX.Element | null {
  const Bar = loaded.value;
  return Bar && <Bar />;
}
