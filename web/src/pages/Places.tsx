// Chooses the screen for every address but the home page's and the lasers'.

import type { JSX } from "preact";
import { findDailyWord, findMatch } from "../app/history.ts";
import { type Plan, readPlan } from "../app/plan.ts";
import { ActivityPage } from "../match/ActivityPage.tsx";
import { HomeLink, Message } from "../ui/Message.tsx";
import { reasonOf } from "../ui/words.ts";
import { DeviceGate } from "./DeviceGate.tsx";
import { FilePage } from "./FilePage.tsx";
import { InvitationPage } from "./InvitationPage.tsx";
import { Lobby } from "./Lobby.tsx";

function DeadEnd({ reason }: { reason: string }): JSX.Element {
  return (
    <Message icon="link" title="This link leads nowhere">
      <p>{reason}</p>
      <HomeLink />
    </Message>
  );
}

interface NewMatchProps {
  game: string;
  query: string;
  isFriendly: boolean;
}

function NewMatch({ game, query, isFriendly }: NewMatchProps): JSX.Element {
  let plan: Plan;
  try {
    plan = readPlan(game, query);
  } catch (error) {
    return <DeadEnd reason={reasonOf(error)} />;
  }
  const { setup, level } = plan;
  // A friend's shared result links to the daily word, which the visitor may have played already.
  const begun = setup.game === "daily_word" && !isFriendly && findDailyWord(setup.day);
  if (begun) return <ActivityPage activity={{ activity: "resume", id: begun.id }} />;
  const isPrivate = new URLSearchParams(query).get("listed") !== "true";
  const page = isFriendly ? (
    <ActivityPage activity={{ activity: "host", setup, is_private: isPrivate }} />
  ) : (
    <ActivityPage activity={{ activity: "practice", setup, level }} />
  );
  if (setup.game !== "world") return page;
  return (
    <DeviceGate mode={setup.mode} players={setup.players}>
      {page}
    </DeviceGate>
  );
}

export default function Places({ fragment }: { fragment: string }): JSX.Element {
  if (!fragment.startsWith("/")) return <InvitationPage text={fragment} />;
  const [path = "", query = ""] = fragment.split("?");
  const [, place, subject = "", key] = path.split("/");
  switch (place) {
    case "play":
    case "invite":
      return <NewMatch game={subject} query={query} isFriendly={place === "invite"} />;
    case "match": {
      const allowed = findMatch(subject)?.relays;
      return <ActivityPage activity={{ activity: "resume", id: subject }} allowed={allowed} />;
    }
    case "replay": {
      const names = findMatch(subject)?.names ?? [];
      return <ActivityPage activity={{ activity: "replay", id: subject, names }} />;
    }
    case "watch":
      return <InvitationPage text={subject} watching={{ key: key || null }} />;
    case "file":
      return <FilePage />;
    case "lobby":
      return <Lobby />;
    default:
      return <DeadEnd reason="There is no such page. Part of the link may be missing." />;
  }
}
