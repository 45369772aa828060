// The dialog with a puzzle's link.

import type { JSX } from "preact";
import { Dialog } from "../../ui/Dialog.tsx";
import { ShareLink } from "../../ui/ShareLink.tsx";
import { linkOf } from "./places.ts";

export function SharePuzzle({ text, onClose }: { text: string; onClose(): void }): JSX.Element {
  return (
    <Dialog title="Share this puzzle" onClose={onClose}>
      <p>The link holds the board, the pieces and the title. It holds no hint and no solution.</p>
      <ShareLink label="Link to the puzzle" link={linkOf(text)} />
    </Dialog>
  );
}
