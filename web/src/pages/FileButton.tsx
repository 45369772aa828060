// Lets the visitor pick a saved match, and leads to its replay.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { navigate } from "../app/route.ts";
import { Icon } from "../ui/Icon.tsx";

/** The file that was picked last. No address can hold it, so a reload asks for it again. */
export const openedFile: Signal<File | null> = signal(null);

export function FileButton(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);

  function open(): void {
    openedFile.value = input.current?.files?.[0] ?? null;
    if (openedFile.value) navigate("#/file");
  }

  return (
    <>
      <button type="button" class="button" onClick={() => input.current?.click()}>
        <Icon name="file" />
        Open a saved match
      </button>
      <input ref={input} type="file" hidden onChange={open} />
    </>
  );
}
