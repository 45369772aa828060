// The names of squares and ships, and where on the screen they are drawn.

import type { CSSProperties } from "preact";
import type { ShipPlacement } from "../../engine/types.ts";

export const COLUMNS: string[] = [..."ABCDEFGHIJ"];
export const SIDE: number = COLUMNS.length;

/** A square's column and row, each counted from 0. */
export interface Spot {
  column: number;
  row: number;
}

/** A ship as it is drawn. */
export interface DrawnShip extends ShipPlacement {
  length: number;
}

/** The step that each arrow key stands for. */
export const ARROWS: Partial<Record<string, { columns: number; rows: number }>> = {
  ArrowLeft: { columns: -1, rows: 0 },
  ArrowRight: { columns: 1, rows: 0 },
  ArrowUp: { columns: 0, rows: -1 },
  ArrowDown: { columns: 0, rows: 1 },
};

const SHIP_NAMES = ["Patrol boat", "Submarine", "Cruiser", "Battleship", "Carrier"];

export function shipName(length: number): string {
  return SHIP_NAMES[length - 1] ?? "Ship";
}

export function squareAt({ column, row }: Spot): string {
  return `${COLUMNS[column]}${row + 1}`;
}

export function spotOf(square: string): Spot {
  return { column: COLUMNS.indexOf(square.charAt(0)), row: Number(square.slice(1)) - 1 };
}

export function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(most, value));
}

/** The style that puts an element of the class `on-square` there. */
export function spotStyle({ column, row }: Spot): CSSProperties {
  return { "--column": column, "--row": row };
}

/** The style that lays an element of the class `ship` there. Its bow may be between squares. */
export function shipStyle(ship: DrawnShip, bow: Spot = spotOf(ship.bow)): CSSProperties {
  const rotate = ship.direction === "down" ? "90deg" : "0deg";
  return { ...spotStyle(bow), "--length": ship.length, rotate };
}

/** Gives each ship of a fleet its length. */
export function withLengths(ships: ShipPlacement[], lengths: number[]): DrawnShip[] {
  return ships.map((ship, number) => ({ ...ship, length: lengths[number] ?? 1 }));
}
