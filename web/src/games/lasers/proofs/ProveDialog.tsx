// Makes a link which shows a friend that a puzzle is solved, and not how.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { preferences } from "../../../app/preferences.ts";
import type { LaserAttempt } from "../../../engine/types.ts";
import { CopyButton } from "../../../ui/CopyButton.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { useFocusOnArrival } from "../../../ui/focus.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { Notice } from "../../../ui/Notice.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { ShareLink } from "../../../ui/ShareLink.tsx";
import type { Opened } from "../opening.ts";
import { linkOf } from "../places.ts";
import { useWork } from "../use-work.ts";
import { ProofFacts } from "./ProofFacts.tsx";
import "./proofs.css";

interface Props {
  opened: Opened;
  attempt: LaserAttempt;
  onClose(): void;
}

export function ProveDialog({ opened, attempt, onClose }: Props): JSX.Element {
  const [name, setName] = useState(preferences.value.name);
  /** The name that is being proved. There is none before the visitor asks, or after a cancel. */
  const [asked, setAsked] = useState<{ name: string; at: number }>();
  const work = useWork(`${asked?.at}`, async (own, onProgress) => {
    if (!asked) return undefined;
    const text = await own.ask("laser_prove", { attempt, name: asked.name }, onProgress);
    return { text, milliseconds: performance.now() - asked.at };
  });
  const isProving = asked !== undefined && work.state === "working";

  function submit(event: Event): void {
    event.preventDefault();
    setAsked(isProving ? undefined : { name: name.trim(), at: performance.now() });
  }

  return (
    <Dialog title="Prove it to a friend" onClose={onClose}>
      {work.state === "done" && work.value ? (
        <Proved opened={opened} {...work.value} />
      ) : (
        <form class="stack" onSubmit={submit}>
          <p>
            You get a link that shows that you solved this puzzle. Your solution stays in this
            browser.
          </p>
          <label class="field">
            Your name, if you like
            <input
              value={name}
              readOnly={isProving}
              autocomplete="nickname"
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </label>
          {work.state === "failed" && <Notice tone="error">{work.reason}</Notice>}
          {isProving && (
            <ProgressBar {...work.progress} label={work.progress?.step ?? "getting ready"} />
          )}
          <button type="submit" class={isProving ? "button" : "button primary"}>
            {isProving ? "Cancel" : "Make the proof"}
          </button>
        </form>
      )}
    </Dialog>
  );
}

interface ProvedProps {
  opened: Opened;
  text: string;
  milliseconds: number;
}

function Proved({ opened: { entry, puzzle }, text, milliseconds }: ProvedProps): JSX.Element {
  const news = useFocusOnArrival<HTMLParagraphElement>();
  // A daily puzzle goes by its date, so that it counts for the friend's streak too.
  const name = entry.series === "daily" ? entry.name : puzzle.text;
  return (
    <>
      <p class="laser-proved" ref={news} tabIndex={-1}>
        <Icon name="shield" />
        With this link a friend learns that you solved the puzzle, and nothing about where your
        pieces stand.
      </p>
      <ShareLink label="Link to your proof" link={linkOf(name, text)} />
      <ProofFacts text={text} work="Made in" milliseconds={milliseconds}>
        <CopyButton
          label="Copy the command for a terminal"
          text={`fog lasers verify ${name} ${text}`}
        />
      </ProofFacts>
    </>
  );
}
