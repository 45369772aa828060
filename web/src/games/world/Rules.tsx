// The rules for a newcomer, as a legend of the map.

import type { ComponentChildren, JSX } from "preact";
import type { GameInfo } from "../../engine/types.ts";
import {
  BIOMES,
  ExitMark,
  ExplorerMark,
  FOOTPRINTS,
  KeyMark,
  LockMark,
  RivalMark,
  Swatch,
  UnseenShrineMark,
} from "./marks.tsx";
import { MODES } from "./modes.ts";
import "./world.css";

function Rule(props: { marks: JSX.Element[]; children: ComponentChildren }): JSX.Element {
  return (
    <li>
      <span>
        {props.marks.map((mark) => (
          <Swatch key={mark.key}>{mark}</Swatch>
        ))}
      </span>
      <span>{props.children}</span>
    </li>
  );
}

export function Rules({ game }: { game: GameInfo }): JSX.Element {
  const mode = game.mode ?? "open";
  const rival =
    mode === "tracks" ? (
      <path key="rival" class="world-footprints" transform="scale(1.7)" d={`M0 0${FOOTPRINTS}`} />
    ) : (
      <RivalMark key="rival" number={mode === "open" ? 1 : "?"} />
    );
  return (
    <ul class="world-legend plain-list">
      <Rule marks={[<ExitMark key="exit" />]}>
        <strong>Be the first to reach an exit with all three keys.</strong> If the moves run out, it
        is a draw.
      </Rule>
      <Rule marks={[<UnseenShrineMark key="shrine" />]}>
        Keys and exits lie only in shrines. Half of them hold a key, and one in eight an exit.
      </Rule>
      <Rule marks={BIOMES.map((biome) => <KeyMark key={biome} biome={biome} />)}>
        A shrine's key is that of its floor: moss, ember or tide. A room beside it can tell you
        which. Keys stay there for the others.
      </Rule>
      <Rule marks={BIOMES.map((biome) => <LockMark key={biome} biome={biome} isOpen={false} />)}>
        A lock needs the key of its shape and colour. If you are stuck, you can return to the hall,
        but that costs all your keys.
      </Rule>
      <Rule marks={[rival]}>{MODES[mode].about} All are told when somebody finds a last key.</Rule>
      <Rule marks={[<ExplorerMark key="explorer" />]}>
        Pick a room to walk there, or use the arrow keys or WASD. Escape stops a journey. Drag the
        map to look around.
      </Rule>
    </ul>
  );
}
