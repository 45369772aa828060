// Holds a race back if this device may be too small for it, until the visitor wants to try anyway.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { WorldMode } from "../engine/types.ts";
import { deviceWarning } from "../games/world/device.ts";
import { HomeLink, Message } from "../ui/Message.tsx";

interface Props {
  mode: WorldMode;
  players: number;
  children: JSX.Element;
}

export function DeviceGate({ mode, players, children }: Props): JSX.Element {
  const [warning, setWarning] = useState(() => deviceWarning(mode, players));
  if (!warning) return children;
  return (
    <Message icon="warning" title="This may be too much for your device">
      <p>{warning}</p>
      <button type="button" class="button" onClick={() => setWarning(null)}>
        Go on anyway
      </button>
      <HomeLink />
    </Message>
  );
}
