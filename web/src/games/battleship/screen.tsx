// Battleship's screen: placing a fleet, and then the battle.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { BattleshipChoice, BattleshipPosition, BattleshipView } from "../../engine/types.ts";
import type { GameScreen } from "../contract.ts";
import { useOutbox } from "../outbox.ts";
import { RulesText } from "../RulesText.tsx";
import { Battle, squareOf } from "./Battle.tsx";
import { forgetDraft } from "./draft.ts";
import { Placement } from "./Placement.tsx";
import { Spectator } from "./Spectator.tsx";
import { type Props, prompt, proved } from "./words.ts";
import "./screen.css";

function Seat(props: Props): JSX.Element {
  const { view, choices, isLive } = props;
  const outbox = useOutbox(props, (choice) =>
    (choices ?? []).some((open) => squareOf(open) === squareOf(choice)),
  );
  const isPlaced = view.ships.length > 0;
  const isAsked = isPlaced && choices !== null && !outbox.sent;
  const first = choices?.[0];

  useEffect(() => {
    if (isPlaced && isLive) forgetDraft();
  }, [isPlaced, isLive]);

  return (
    <div class="battleship" data-state={isLive ? (isAsked ? "asked" : "waiting") : "over"}>
      {isLive && !isPlaced && !outbox.sent ? (
        <Placement
          lengths={view.lengths}
          offered={first && "place" in first ? first.place : undefined}
          onReady={(place) => outbox.send({ place })}
        />
      ) : (
        <Battle view={view} isLive={isLive} outbox={outbox} />
      )}
    </div>
  );
}

function Rules(): JSX.Element {
  return (
    <div class="stack">
      <RulesText of="battleship_rules" />
      <p class="muted small">
        With a keyboard, aim with the arrow keys or by typing a square such as B7, and fire with
        Enter. A square that you pick before your turn is fired at when the turn comes. Pick it
        again to take that back.
      </p>
    </div>
  );
}

const screen: GameScreen<BattleshipView, BattleshipChoice, BattleshipPosition> = {
  Seat,
  Spectator,
  Rules,
  prompt,
  proved,
};

export default screen;
