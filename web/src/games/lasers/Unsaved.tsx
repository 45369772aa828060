// Tells the visitor when progress is not being saved.

import type { JSX } from "preact";
import { Notice } from "../../ui/Notice.tsx";
import { trouble } from "./progress.ts";

export function Unsaved(): JSX.Element | null {
  if (!trouble.value) return null;
  return <Notice tone="warning">Your progress is not saved. {trouble.value}</Notice>;
}
