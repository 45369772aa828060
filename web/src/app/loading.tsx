// Parts of the page that are fetched only when they are needed.

import type { ComponentType, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ProgressBar } from "../ui/ProgressBar.tsx";

/** The default export of a module that is loaded on demand. */
export class Chunk<Value> {
  value: Value | undefined;
  readonly #fetch: () => Promise<{ default: Value }>;

  constructor(fetch: () => Promise<{ default: Value }>) {
    this.#fetch = fetch;
  }

  async load(): Promise<void> {
    this.value ??= (await this.#fetch()).default;
  }
}

/** Gives a chunk's value once it is there. If it cannot be loaded, the page's error screen is shown. */
export function useChunk<Value>(chunk: Chunk<Value>): Value | undefined {
  const [state, setState] = useState({ hasFailed: false });
  const { value } = chunk;
  useEffect(() => {
    if (value !== undefined) return;
    chunk.load().then(
      () => setState({ hasFailed: false }),
      () => setState({ hasFailed: true }),
    );
  }, [chunk, value]);
  if (state.hasFailed) throw new Error("a part of the page could not be loaded");
  return value;
}

/** Makes a component that shows a progress bar until the chunk's own component is there. */
export function lazy<Props extends object>(
  chunk: Chunk<ComponentType<Props>>,
): ComponentType<Props> {
  return function Lazy(props: Props): JSX.Element {
    const Loaded = useChunk(chunk);
    return Loaded ? <Loaded {...props} /> : <Loading label="Loading" />;
  };
}

/** Stands in for a screen. It appears only if the wait is more than a moment. */
export function Loading({ label }: { label: string }): JSX.Element {
  return (
    <div class="loading">
      <ProgressBar label={label} />
    </div>
  );
}
