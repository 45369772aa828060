// What each key does while the board has the focus.

import { announce } from "../../../ui/announce.ts";
import type { Hands } from "./hands.ts";

/** The keys and their effects, as the help lists them. */
export const KEYS = [
  ["Arrows", "Go from square to square"],
  ["Enter", "Place the chosen piece, or turn yours"],
  ["1 to 9", "Choose a piece"],
  ["T, Shift T", "Turn a piece either way"],
  ["Delete", "Take a piece off"],
  ["U", "Undo"],
  ["S", "Have a screen reader say what is lit"],
] as const;

/** Obeys a key, and tells whether it has a meaning here. */
export function obey(event: KeyboardEvent, hands: Hands): boolean {
  const key = event.key.toLowerCase();
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || (isCommand && key !== "z")) return false;
  if (moveCursor(key, hands)) return true;

  if (key === "enter" || key === " ") hands.tap(hands.cursor.value);
  else if (key === "t") hands.turn(event.shiftKey ? 7 : 1);
  else if (["delete", "backspace", "x"].includes(key)) hands.remove();
  else if (key === "u" || isCommand) hands.undo();
  else if (key === "s") announce(hands.surface.scene.report);
  else if (/^[1-9]$/.test(key)) hands.choose(Number(key) - 1);
  else return false;
  return true;
}

function moveCursor(key: string, hands: Hands): boolean {
  const { squares, width, height } = hands.surface.scene;
  const at = Math.max(
    0,
    squares.findIndex((square) => square.name === hands.cursor.value),
  );
  const column = at % width;
  const row = Math.floor(at / width);
  const goals: Record<string, [number, number]> = {
    arrowleft: [Math.max(column - 1, 0), row],
    arrowright: [Math.min(column + 1, width - 1), row],
    arrowup: [column, Math.max(row - 1, 0)],
    arrowdown: [column, Math.min(row + 1, height - 1)],
    home: [0, row],
    end: [width - 1, row],
    pageup: [column, 0],
    pagedown: [column, height - 1],
  };
  const goal = goals[key];
  const square = goal && squares[goal[1] * width + goal[0]];
  if (square) hands.cursor.value = square.name;
  return square !== undefined;
}
