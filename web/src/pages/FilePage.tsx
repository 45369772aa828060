// Replays the saved match that the visitor has opened.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Loading } from "../app/loading.tsx";
import { ActivityPage } from "../match/ActivityPage.tsx";
import { readFile } from "../match/files.ts";
import { HomeLink, Message } from "../ui/Message.tsx";
import { reasonOf } from "../ui/words.ts";
import { FileButton, openedFile } from "./FileButton.tsx";

export function FilePage(): JSX.Element {
  const file = openedFile.peek();
  const [hex, setHex] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  useEffect(() => {
    if (file) readFile(file).then(setHex, (error) => setProblem(reasonOf(error)));
  }, [file]);

  if (hex !== null) return <ActivityPage activity={{ activity: "replay_file", file: hex }} />;
  if (file && !problem) return <Loading label="Reading the file" />;
  return (
    <Message icon="file" title={problem ? "That file cannot be opened" : "Open a saved match"}>
      <p>
        {problem ?? "Choose a .fog file. It is checked move by move, and stays on your device."}
      </p>
      <FileButton />
      <HomeLink />
    </Message>
  );
}
