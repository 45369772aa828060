// The buttons above the board, with their dialogs.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AnyScreen } from "../app/chunks.ts";
import type { GameInfo } from "../engine/types.ts";
import { watchHash } from "../pages/links.ts";
import { ether } from "../stakes/words.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { linkTo, ShareLink } from "../ui/ShareLink.tsx";
import type { Running } from "./state.ts";
import { descriptionOf } from "./terms.ts";
import "./Toolbar.css";

type Tool = "Rules" | "Spectators" | "Resign";

interface Props {
  runner: Running;
  game: GameInfo;
  screen: AnyScreen;
  canResign: boolean;
}

function ResignationCost({ runner }: { runner: Running }): JSX.Element | null {
  const snapshot = runner.state.value.snapshot.value;
  if (!snapshot) return null;
  const bond = ether(snapshot.bond);
  return (
    <p>
      <strong>You lose your stake of {ether(snapshot.stake)}.</strong>{" "}
      {snapshot.risks_bond
        ? `Resigning now can cost your bond of ${bond} too.`
        : `You keep your bond of ${bond}.`}
    </p>
  );
}

export function Toolbar({ runner, game, screen, canResign }: Props): JSX.Element {
  const [open, setOpen] = useState<Tool | null>(null);
  const info = runner.state.value.info.value;
  const invitation = info?.part === "replay" ? null : info?.invitation;
  const close = (): void => setOpen(null);

  function button(tool: Tool, icon: IconName): JSX.Element {
    return (
      <button type="button" class="button quiet" title={tool} onClick={() => setOpen(tool)}>
        <Icon name={icon} />
        <span class="wide-only">{tool}</span>
      </button>
    );
  }

  function resign(): void {
    runner.command({ command: "resign" });
    close();
  }

  return (
    <div class="toolbar">
      {button("Rules", "help")}
      {invitation && button("Spectators", "eye")}
      {canResign && button("Resign", "flag")}
      {open === "Rules" && (
        <Dialog title="How to play" onClose={close}>
          <p class="muted">This is {descriptionOf(game)}.</p>
          <screen.Rules game={game} />
        </Dialog>
      )}
      {open === "Spectators" && invitation && (
        <Dialog title="Let others watch" onClose={close}>
          <p>
            Whoever has this link can follow the moves. It gives away no secret that is in play.
          </p>
          <ShareLink
            link={linkTo(watchHash(invitation, info?.key).slice(1))}
            label="Spectator link"
          />
        </Dialog>
      )}
      {open === "Resign" && canResign && (
        <Dialog title="Resign this match?" onClose={close}>
          <p>It counts as a loss, and cannot be undone.</p>
          {info?.part === "staked" && <ResignationCost runner={runner} />}
          <div class="row dialog-actions">
            <button type="button" class="button" onClick={close}>
              Keep playing
            </button>
            <button type="button" class="button danger" onClick={resign}>
              Resign
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
