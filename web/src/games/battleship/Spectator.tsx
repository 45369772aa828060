// Both grids for somebody without a seat, or the reason why there is nothing to see.

import type { JSX } from "preact";
import type { BattleshipPosition } from "../../engine/types.ts";
import { Icon } from "../../ui/Icon.tsx";
import type { SpectatorProps } from "../contract.ts";
import { Sea } from "./Sea.tsx";
import { lying, Waters } from "./Waters.tsx";

function Sealed(): JSX.Element {
  return (
    <div class="sealed is-foggy">
      <Sea>
        <div class="mist" />
        <div class="card stack">
          <h2>
            <Icon name="lock" /> The shots are sealed
          </h2>
          <p>
            Only the two players can see where they fall. You can see that each turn was proved.
          </p>
          <p class="muted small">
            To see the shots, ask a player for their spectator link, which has the match's key.
          </p>
        </div>
      </Sea>
    </div>
  );
}

export function Spectator({ position, snapshot }: SpectatorProps<BattleshipPosition>): JSX.Element {
  return (
    <div class="battleship">
      {position ? (
        <div class="battle">
          {([0, 1] as const).map((seat) => {
            const name = snapshot.seats[seat]?.name ?? "";
            return (
              <Waters
                key={seat}
                label={`${name}'s waters`}
                title={
                  <>
                    <bdi>{name}</bdi>'s waters
                  </>
                }
                side="watched"
                rows={position.grids[seat]}
                shots={position.shots[seat]}
                ships={position.ships[seat].map(lying)}
                lengths={position.lengths}
                isFoggy={position.ships[seat].length < position.lengths.length}
              />
            );
          })}
        </div>
      ) : (
        <Sealed />
      )}
    </div>
  );
}
