// A worker that turns a text into the outline of its QR code, or null if it is too long.

import { encode } from "uqr";

export interface Drawing {
  /** The number of squares along one side. */
  size: number;
  /** An SVG path that covers the dark squares. */
  path: string;
}

function draw(text: string): Drawing | null {
  try {
    const { size, data } = encode(text, { ecc: "L", border: 4 });
    const squares = data.flatMap((row, y) =>
      row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
    );
    return { size, path: squares.join("") };
  } catch {
    return null;
  }
}

addEventListener("message", ({ data }: MessageEvent<string>) => postMessage(draw(data)));
