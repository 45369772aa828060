// Carries a saved match between the visitor's disk and the engine, which takes and gives it in hex.

import { download } from "../ui/download.ts";

/** No match is nearly this large, and a larger file would hold up the page. */
const MOST_MEGABYTES = 16;
const DIGITS: Uint8Array = new TextEncoder().encode("0123456789abcdef");

export async function readFile(file: File): Promise<string> {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`it has over ${MOST_MEGABYTES} MB, which is too much for a saved match`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const hex = new Uint8Array(2 * bytes.length);
  bytes.forEach((byte, index) => {
    hex[2 * index] = DIGITS[byte >> 4] ?? 0;
    hex[2 * index + 1] = DIGITS[byte & 15] ?? 0;
  });
  return new TextDecoder().decode(hex);
}

export function saveFile(name: string, hex: string): void {
  const digits = hex.replace(/^0x/, "");
  const bytes = new Uint8Array(digits.length / 2).map((_, index) =>
    Number.parseInt(digits.slice(2 * index, 2 * index + 2), 16),
  );
  download(name, bytes);
}
