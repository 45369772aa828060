// Passes a proof to the module, and its verdict to the caller.

import type { Instance } from "./instance.js";
import type { Logger } from "./types.js";

/** Calls an export that verifies, with each value as JSON. */
export function verdict(
  instance: Instance,
  name: "verify" | "verify_with_key",
  values: unknown[],
  logger?: Logger,
): boolean {
  const objection = instance.call<string | null>(name, values.map(toJson));
  if (objection === null) logger?.info("OK!");
  else logger?.error(objection);
  return objection === null;
}

function toJson(value: unknown): Uint8Array {
  const inDecimal = (_: string, part: unknown): unknown =>
    typeof part === "bigint" ? part.toString() : part;
  return new TextEncoder().encode(JSON.stringify(value ?? {}, inDecimal));
}
