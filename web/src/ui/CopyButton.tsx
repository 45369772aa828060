// A button that puts a text on the clipboard, and says whether that worked.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { announce } from "./announce.ts";
import { Icon } from "./Icon.tsx";

const REPORT_MS = 2500;

interface Props {
  text: string;
  label?: string;
  /** The button's classes. */
  class?: string;
}

export function CopyButton({ text, label = "Copy", ...props }: Props): JSX.Element {
  const [report, setReport] = useState<"Copied" | "Could not copy" | null>(null);

  useEffect(() => {
    if (!report) return;
    announce(report);
    const timer = setTimeout(() => setReport(null), REPORT_MS);
    return () => clearTimeout(timer);
  }, [report]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setReport("Copied");
    } catch {
      setReport("Could not copy");
    }
  }

  return (
    <button type="button" class={props.class ?? "button"} onClick={copy}>
      <Icon name={report === "Copied" ? "check" : "copy"} />
      {report ?? label}
    </button>
  );
}
