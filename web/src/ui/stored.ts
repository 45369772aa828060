// Values that outlast a visit. Each is kept in localStorage as `{"format": N, "value": …}`.

import { signal } from "@preact/signals";

export interface Stored<Value> {
  /** The present value. A component that reads it is drawn again when it changes, in any tab. */
  readonly value: Value;
  /** Changes the value. It is false if the change lasts only for this visit. */
  set(value: Value): boolean;
}

/** Whether something that was read is an object, whose fields can then be checked. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function readEnvelope(key: string): Record<string, unknown> {
  try {
    const envelope: unknown = JSON.parse(localStorage.getItem(key) ?? "{}");
    return isRecord(envelope) ? envelope : {};
  } catch {
    return {};
  }
}

/**
 * Declares the value under `fogbound.NAME`. Call it once, at the top of a module.
 *
 * `clean` turns whatever was found, which may be junk or undefined, into a good value.
 * What a newer format has stored is neither read nor overwritten.
 */
export function stored<Value>(
  name: string,
  format: number,
  clean: (found: unknown) => Value,
): Stored<Value> {
  const key = `fogbound.${name}`;

  function read(): Value {
    const envelope = readEnvelope(key);
    return clean(envelope.format === format ? envelope.value : undefined);
  }

  function write(value: Value): boolean {
    const found = readEnvelope(key).format;
    if (typeof found === "number" && found > format) return false;
    try {
      localStorage.setItem(key, JSON.stringify({ format, value }));
      return true;
    } catch {
      return false;
    }
  }

  const current = signal(read());
  addEventListener("storage", (event) => {
    if (event.key === key || event.key === null) current.value = read();
  });
  return {
    get value(): Value {
      return current.value;
    },
    set(value: Value): boolean {
      current.value = value;
      return write(value);
    },
  };
}
