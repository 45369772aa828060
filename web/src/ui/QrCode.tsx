// Draws a link as a QR code.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Drawing } from "./qr-worker.ts";

export function QrCode({ text }: { text: string }): JSX.Element {
  const [drawing, setDrawing] = useState<Drawing | "pending" | null>("pending");

  // Encoding a long link takes a slow phone longer than a few frames.
  useEffect(() => {
    const worker = new Worker(new URL("./qr-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Drawing | null>) => setDrawing(data);
    worker.onerror = () => setDrawing(null);
    worker.postMessage(text);
    return () => worker.terminate();
  }, [text]);

  if (drawing === "pending") return <div class="qr-code" />;
  if (!drawing) return <p class="muted small">This link does not fit in a QR code.</p>;
  const { size, path } = drawing;
  return (
    <svg
      class="qr-code"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code of the link"
    >
      <path d={path} />
    </svg>
  );
}
