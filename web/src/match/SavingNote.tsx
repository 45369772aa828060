// Says how long the match will be kept.

import type { JSX } from "preact";
import { useIsPersisted } from "../app/persistence.ts";
import { Notice } from "../ui/Notice.tsx";

interface Props {
  isSaved: boolean;
  /** Whether the player has yet to make a move. */
  isNew: boolean;
}

export function SavingNote({ isSaved, isNew }: Props): JSX.Element | null {
  const isPersisted = useIsPersisted();
  if (!isSaved) return <Notice>This match is not saved. It ends if you reload or leave.</Notice>;
  if (!isNew) return null;
  return (
    <p class="muted small">
      Every move is saved in this browser, so a reload loses nothing.
      {!isPersisted && " A private window forgets its matches when it closes."}
    </p>
  );
}
