// Turns each kind of file that snarkjs takes into bytes.

import type { Source } from "./types.js";

/** Node's file system, if this is Node. A bundler sees no import here that it could stumble over. */
const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");

/** Reads a file. `what` names it in an error. */
export async function bytesOf(source: Source, what: string): Promise<Uint8Array> {
  try {
    return await read(source);
  } catch (cause) {
    throw new Error(`cannot read ${what}: ${messageOf(cause)}`, { cause });
  }
}

/** The text of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function read(source: Source): Promise<Uint8Array> {
  if (typeof source === "string" || source instanceof URL) return readNamed(source);
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source?.type === "file" && source.fileName) return readNamed(source.fileName);
  if (source?.type === "mem" && ArrayBuffer.isView(source.data)) return read(source.data);
  if (source?.type === "bigMem" && Array.isArray(source.data)) {
    return read(new Blob(source.data as Uint8Array<ArrayBuffer>[]));
  }
  throw new TypeError("it must be a path, a URL, a Uint8Array, an ArrayBuffer or a Blob");
}

async function readNamed(name: string | URL): Promise<Uint8Array> {
  if (files && (typeof name === "string" || name.protocol === "file:")) {
    return files.readFile(name);
  }
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} answered with status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
