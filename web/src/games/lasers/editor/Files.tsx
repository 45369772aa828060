// Saves a draft as a puzzle file, opens one, or begins anew.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { announce } from "../../../ui/announce.ts";
import { download } from "../../../ui/download.ts";
import { Notice } from "../../../ui/Notice.tsx";
import { reasonOf } from "../../../ui/words.ts";
import type { Hands } from "../board/hands.ts";
import type { Drafting } from "./drafting.ts";

export function Files({ drafting, hands }: { drafting: Drafting; hands: Hands }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState("");
  const { outcome } = drafting.edited;

  function open({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const file = input.files?.[0];
    // Emptying the field lets the same file be chosen again, once it is mended.
    input.value = "";
    if (!file) return;
    hands.inTurn(async () => {
      try {
        await drafting.load(file);
        setFailure("");
        announce("The file is open. Undo brings back your draft.");
      } catch (error) {
        setFailure(`That file cannot be opened. ${reasonOf(error)}`);
      }
    });
  }

  function save(): void {
    setFailure(outcome.state === "whole" ? "" : `There is no file yet, since ${outcome.cause}.`);
    if (outcome.state === "whole") download("puzzle.txt", outcome.file);
  }

  function begin(): void {
    hands.inTurn(async () => {
      await drafting.begin();
      announce("This is a new puzzle. Undo brings back your draft.");
    });
  }

  return (
    <>
      <div class="laser-files row">
        <button type="button" class="button" onClick={save}>
          Download
        </button>
        <button type="button" class="button" onClick={() => picker.current?.click()}>
          Open a file
        </button>
        <button type="button" class="button" onClick={begin}>
          New
        </button>
        <input ref={picker} type="file" hidden onChange={open} />
      </div>
      {failure && <Notice tone="error">{failure}</Notice>}
    </>
  );
}
