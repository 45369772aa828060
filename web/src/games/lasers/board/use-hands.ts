// Gives a screen the hands that work on its board.

import { useEffect, useMemo } from "preact/hooks";
import { Dragging } from "./dragging.ts";
import { Hands, type Surface } from "./hands.ts";

export function useHands(surface: Surface): { hands: Hands; dragging: Dragging } {
  const both = useMemo(() => {
    const hands = new Hands(surface);
    return { hands, dragging: new Dragging(hands) };
  }, [surface]);
  useEffect(() => () => both.dragging.cancel(), [both]);
  return both;
}
