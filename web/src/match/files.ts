// Carries a saved match between the visitor's disk and the engine, which takes and gives it in hex.

import { download } from "../ui/download.ts";

/** The engine refuses a larger file too, but only after the page has read it all. */
const MOST_MEGABYTES = 64;
/** The bytes that are read at a time. The page's thread is free between two pieces. */
const PIECE = 1 << 16;
const HEX: string[] = [...Array(256).keys()].map((byte) => byte.toString(16).padStart(2, "0"));

export async function readFile(file: File): Promise<string> {
  if (file.size > MOST_MEGABYTES * 1e6) {
    throw new Error(`it has over ${MOST_MEGABYTES} MB, which is too much for a saved match`);
  }
  let hex = "";
  for (let start = 0; start < file.size; start += PIECE) {
    const piece = new Uint8Array(await file.slice(start, start + PIECE).arrayBuffer());
    hex += Array.from(piece, (byte) => HEX[byte]).join("");
  }
  return hex;
}

export function saveFile(name: string, hex: string): void {
  const bytes = new Uint8Array(hex.length / 2).map((_, index) =>
    Number.parseInt(hex.slice(2 * index, 2 * index + 2), 16),
  );
  download(name, bytes);
}
