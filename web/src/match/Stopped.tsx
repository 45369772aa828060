// Says why an activity does not run, and offers the ways on.

import type { JSX } from "preact";
import type { Activity } from "../engine/types.ts";
import { FileButton } from "../pages/FileButton.tsx";
import { watchHash } from "../pages/links.ts";
import type { IconName } from "../ui/Icon.tsx";
import { HomeLink, Message } from "../ui/Message.tsx";
import { sentence } from "../ui/words.ts";
import type { Runner, Stop } from "./runner.ts";

interface Explanation {
  title: string;
  text: string;
  icon?: IconName;
  /** The label of the button that starts again, if that can help. */
  retry?: string;
  /** Whether the engine's message would only say the same again. */
  saysAll?: boolean;
}

const EXPLANATIONS: Record<Stop["kind"], Explanation> = {
  other_tab: {
    title: "Fogbound is open in another tab",
    text: "One tab plays at a time. If you play here, the other tab stands back, and its match stays saved.",
    icon: "copy",
    retry: "Play here",
  },
  taken_over: {
    title: "Another tab has taken over",
    text: "This tab stands back, and no move is lost. In a match with other people, the clock runs on.",
    icon: "pause",
    retry: "Take it back",
  },
  no_storage: {
    title: "Matches cannot be saved here",
    text: "This browser lets the page store no files, as happens in some private windows.",
  },
  storage_full: {
    title: "There is no room to save the match",
    text: "This browser's storage is full. Free some space on the device, and try again.",
    retry: "Try again",
    saysAll: true,
  },
  storage_busy: {
    title: "Your matches are still in use",
    text: "Another tab has not let go of them yet. Close that tab, and try again.",
    retry: "Try again",
  },
  unknown_match: {
    title: "That match is not in this browser",
    text: "A match stays in the browser that played it. To bring in a friend, send an invitation or a spectator link.",
    icon: "help",
    saysAll: true,
  },
  no_relay: {
    title: "No relay can be reached",
    text: "Relays carry the moves between players. Check your connection, or name another relay in Settings. Games against bots need none.",
    retry: "Try again",
  },
  taken: {
    title: "This match has started without you",
    text: "Every seat is taken, but you can still watch.",
    icon: "people",
    saysAll: true,
  },
  closed: {
    title: "This invitation is closed",
    text: "Its host has withdrawn it, or nobody joined in time. A new match needs a new link.",
    icon: "link",
    saysAll: true,
  },
  other: { title: "That did not work", text: "", retry: "Try again" },
};

/** What has failed, if an activity ends before its match for a reason that only the message tells. */
const FALSE_STARTS: Partial<Record<Activity["activity"], string>> = {
  practice: "This match cannot be started",
  host: "This invitation cannot be made",
  join: "This match cannot be joined",
  watch: "This match cannot be watched",
  replay_file: "That file cannot be opened",
};

export function Stopped({ runner, stop }: { runner: Runner; stop: Stop }): JSX.Element {
  const { title, text, icon = "warning", retry, saysAll } = EXPLANATIONS[stop.kind];
  const { activity } = runner;
  const hasStarted = runner.state.value.info.value !== null;
  const isNew = ["practice", "host", "join"].includes(activity.activity) && !hasStarted;
  const canSkipSaving = isNew && ["no_storage", "storage_full"].includes(stop.kind);
  const steal = stop.kind === "other_tab" || stop.kind === "taken_over";
  const falseStart = stop.kind === "other" && !hasStarted && FALSE_STARTS[activity.activity];
  return (
    <Message icon={icon} title={falseStart || title}>
      {text && <p>{text}</p>}
      {stop.message && !saysAll && (
        <p class={text ? "muted small" : undefined}>{sentence(stop.message)}</p>
      )}
      {["other", "storage_full"].includes(stop.kind) && hasStarted && runner.keepsMatches && (
        <p>Your match is saved, and goes on where it stopped.</p>
      )}
      {activity.activity === "replay_file" && <FileButton />}
      {retry && activity.activity !== "replay_file" && (
        <button type="button" class="button primary" onClick={() => runner.start({ steal })}>
          {retry}
        </button>
      )}
      {canSkipSaving && (
        <>
          <button
            type="button"
            class={retry ? "button" : "button primary"}
            onClick={() => runner.startWithoutSaving()}
          >
            Play without saving
          </button>
          <p class="muted small">The match then ends if you reload or close this tab.</p>
        </>
      )}
      {stop.kind === "taken" && activity.activity === "join" && (
        <a class="button primary" href={watchHash(activity.invitation)}>
          Watch
        </a>
      )}
      <HomeLink />
    </Message>
  );
}
