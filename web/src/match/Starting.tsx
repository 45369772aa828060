// What is shown until an activity has a board or an offer.

import type { JSX } from "preact";
import type { Activity } from "../engine/types.ts";
import { HomeLink } from "../ui/Message.tsx";
import { ProgressBar } from "../ui/ProgressBar.tsx";
import { useTitle } from "../ui/title.ts";
import { ActivityNotice } from "./Alerts.tsx";
import { Seats } from "./OfferPage.tsx";
import type { Runner } from "./runner.ts";
import "./Starting.css";

const TITLES: Record<Activity["activity"], string> = {
  practice: "Setting up the match",
  host: "Making your invitation",
  join: "Joining the match",
  resume: "Opening your match",
  watch: "Finding the match",
  replay: "Opening the replay",
  replay_file: "Checking the saved match",
  lobby: "Looking for matches",
};

export function Starting({ runner }: { runner: Runner }): JSX.Element {
  const state = runner.state.value;
  const progress = state.progress.value;
  const present = state.present.value;
  const title = TITLES[runner.activity.activity];
  // The engine's names for its first steps would mean nothing to a newcomer.
  const isNew = ["practice", "host", "join"].includes(runner.activity.activity);
  useTitle(title);
  return (
    <div class="starting stack">
      <h1>{title}</h1>
      <ProgressBar {...progress} label={(!isNew && progress?.step) || "Getting ready"} />
      {present && <Seats {...present} />}
      <ActivityNotice state={state} />
      <HomeLink />
    </div>
  );
}
