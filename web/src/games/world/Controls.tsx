// The buttons with which an explorer moves.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Way, WorldView } from "../../engine/types.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { Icon } from "../../ui/Icon.tsx";
import { listed } from "../../ui/words.ts";
import { Destinations } from "./Destinations.tsx";
import { WAYS } from "./grid.ts";
import type { Steering } from "./useSteering.ts";
import "./Controls.css";

interface Props {
  view: WorldView;
  steering: Steering;
}

export function Controls({ view, steering }: Props): JSX.Element {
  const [dialog, setDialog] = useState<"destinations" | "hall" | null>(null);
  const close = (): void => setDialog(null);
  const goToHall = (): void => {
    close();
    steering.make("hall");
  };
  // A step that is under way may find a key, which a return would cost without a warning.
  const askForHall = (): void => {
    if (steering.isWalking) return;
    if (view.keys.length > 0) setDialog("hall");
    else goToHall();
  };
  // While steps are lined up, the room in which the next one begins is not this one.
  const isShut = (way: Way): boolean =>
    steering.ahead.length === 1 && view.here !== null && !view.here.doors.includes(way);

  return (
    <div class="world-controls">
      <div class="world-actions">
        {/* One button does both jobs, so that it keeps the focus when a journey ends. */}
        <button
          type="button"
          class={steering.canStop ? "button primary" : "button"}
          onClick={steering.canStop ? steering.stop : () => setDialog("destinations")}
        >
          <Icon name={steering.canStop ? "pause" : "flag"} />
          {steering.canStop ? "Stop" : "Go to…"}
        </button>
        <button type="button" class="button" onClick={() => steering.make("stay")}>
          Stay
        </button>
        <button
          type="button"
          class="button"
          aria-label="Return to the hall"
          aria-disabled={steering.isWalking}
          onClick={askForHall}
        >
          Hall
        </button>
      </div>
      <fieldset class="world-pad" aria-label="Walk">
        {WAYS.map((way) => (
          <button
            key={way}
            type="button"
            class="button icon-only"
            data-way={way}
            aria-label={`Walk ${way}`}
            aria-disabled={isShut(way)}
            onClick={() => steering.walk(way)}
          >
            <Icon name="back" />
          </button>
        ))}
      </fieldset>
      {dialog === "destinations" && (
        <Dialog title="Go to" onClose={close}>
          <Destinations
            view={view}
            onPick={(goal) => {
              close();
              steering.travel(goal);
            }}
          />
        </Dialog>
      )}
      {dialog === "hall" && (
        <Dialog title="Return to the hall?" onClose={close}>
          <p>
            You will lose the {listed(view.keys)} {view.keys.length > 1 ? "keys" : "key"}. Keys can
            be fetched again.
          </p>
          <div class="row">
            <button type="button" class="button" onClick={close}>
              Keep exploring
            </button>
            <button type="button" class="button danger" onClick={goToHall}>
              Return without keys
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
