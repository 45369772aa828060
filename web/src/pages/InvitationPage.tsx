// Opens an invitation or a spectator's link. No stranger's relay is reached before the visitor agrees.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { accept, isAccepted } from "../app/accepted.ts";
import { STAKES } from "../app/chunks.ts";
import { Loading, lazy } from "../app/loading.tsx";
import { siteRelays, strangers } from "../app/relays.ts";
import { replaceAddress } from "../app/route.ts";
import { desk } from "../engine/desk.ts";
import type { Invited } from "../engine/types.ts";
import { ActivityPage } from "../match/ActivityPage.tsx";
import { HomeLink, Message } from "../ui/Message.tsx";
import { reasonOf } from "../ui/words.ts";
import { InvitationCard } from "./InvitationCard.tsx";
import { watchHash } from "./links.ts";

const JoinCard = lazy(STAKES.invitation);

interface Props {
  text: string;
  /** It is there if the link is a spectator's, with the match key that the link has. */
  watching?: { key: string | null };
}

interface Reading {
  invited: Invited;
  /** The invitation's relays that are not the site's. */
  foreign: string[];
}

async function read(text: string): Promise<Reading> {
  const [invited, known] = await Promise.all([desk.ask("read_invitation", text), siteRelays()]);
  return { invited, foreign: strangers(invited.relays, known) };
}

function Invitation({
  invited,
  foreign,
  watching,
}: Reading & Pick<Props, "watching">): JSX.Element {
  const { invitation, relays } = invited;
  const [part, setPart] = useState<"join" | "watch" | null>(() => {
    if (watching) return foreign.length === 0 ? "watch" : null;
    return isAccepted(invitation) ? "join" : null;
  });
  const key = watching?.key ?? null;

  function join(): void {
    accept(invitation);
    setPart("join");
  }

  function watch(): void {
    replaceAddress(watchHash(invitation, key));
    setPart("watch");
  }

  if (part === "join")
    return <ActivityPage activity={{ activity: part, invitation }} allowed={relays} />;
  if (part === "watch") {
    return <ActivityPage activity={{ activity: part, invitation, key }} allowed={relays} />;
  }
  const canJoin = invited.is_offer && !watching;
  return (
    <InvitationCard invited={invited} foreign={foreign} onJoin={canJoin && join} onWatch={watch} />
  );
}

export function InvitationPage({ text, watching }: Props): JSX.Element {
  const [reading, setReading] = useState<Reading | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => void read(text).then(setReading, (error) => setProblem(reasonOf(error))), [text]);

  if (reading?.invited.stakes) return <JoinCard {...reading} stakes={reading.invited.stakes} />;
  if (reading) return <Invitation {...reading} watching={watching} />;
  if (problem) {
    return (
      <Message icon="link" title="This invitation cannot be opened">
        <p>{problem}</p>
        <HomeLink />
      </Message>
    );
  }
  return <Loading label="Opening the invitation" />;
}
