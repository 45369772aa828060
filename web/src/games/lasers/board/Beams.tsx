// Draws the beams of a board with their glow, and names the colour of each by its letter.

import type { JSX } from "preact";
import type { LaserPiece, LaserRay, LaserScene } from "../../../engine/types.ts";
import { letterOf, NIGHT, PAINT } from "./colours.ts";

/** The width of a square, in the picture's units. */
export const SQUARE = 100;
/** The width and the opacity of each stroke of a beam, from its glow to its core. */
const LAYERS = [
  [40, 0.07],
  [26, 0.12],
  [14, 0.28],
  [7, 1],
] as const;

/** A column and a row. The middle of a square has whole numbers. */
type Place = [number, number];

export function Beams({ rays }: { rays: LaserRay[] }): JSX.Element {
  const colours = [...new Set(rays.map((ray) => ray.colour))];
  return (
    <g class="laser-beams">
      {colours.map((colour) => {
        const path = pathOf(rays.filter((ray) => ray.colour === colour));
        return (
          <g key={colour} stroke={PAINT[colour]}>
            {LAYERS.map(([width, opacity]) => (
              <path key={width} d={path} stroke-width={width} stroke-opacity={opacity} />
            ))}
          </g>
        );
      })}
      <path d={pathOf(rays)} stroke="#fff" stroke-width="2" stroke-opacity=".7" />
    </g>
  );
}

/** On a large board the letters are drawn larger, so that they stay legible. */
export function BeamLetters({ scene }: { scene: LaserScene }): JSX.Element {
  const { width, height, rays } = scene;
  const radius = 8 + 1.3 * Math.max(width, height);
  const inside = (at: number, squares: number): number =>
    Math.min(Math.max(inUnits(at), radius), squares * SQUARE - radius);
  const crossings = crossingsOf(rays);
  return (
    <g class="laser-beam-letters" font-size={1.35 * radius}>
      {rays.map((ray) => {
        const clear = clearSquareOf(ray, scene, crossings);
        if (!clear && isNamedBySource(ray, scene)) return null;
        const [column, row] = clear ?? along(ray, Math.floor((ray.length - 1) / 2) + 0.5);
        return (
          <g
            key={`${ray.from} ${ray.step}`}
            transform={`translate(${inside(column, width)} ${inside(row, height)})`}
          >
            <circle r={radius} fill={NIGHT} stroke={PAINT[ray.colour]} stroke-width="2" />
            <text y={0.48 * radius} fill={PAINT[ray.colour]}>
              {letterOf(ray.colour)}
            </text>
          </g>
        );
      })}
    </g>
  );
}

/** An empty square halfway along a ray, which no other ray crosses. */
function clearSquareOf(
  ray: LaserRay,
  scene: LaserScene,
  crossings: Set<string>,
): Place | undefined {
  const isClear = (place: Place): boolean => !crossings.has(`${place}`) && !pieceAt(place, scene);
  const clear = passedBy(ray).filter(isClear);
  return clear[Math.floor(clear.length / 2)];
}

/** Whether a source at one end already shows the ray's letter. */
function isNamedBySource(ray: LaserRay, scene: LaserScene): boolean {
  const ends = [0, ray.length].map((steps) => pieceAt(along(ray, steps), scene));
  return ends.some((piece) => piece?.kind === "source" && piece.colour === ray.colour);
}

function pieceAt([column, row]: Place, { squares, width }: LaserScene): LaserPiece | undefined {
  if (column < 0 || column >= width) return undefined;
  return squares[row * width + column]?.piece ?? undefined;
}

/** The squares that more than one ray passes. */
function crossingsOf(rays: LaserRay[]): Set<string> {
  const passed = new Set<string>();
  const crossings = new Set<string>();
  for (const place of rays.flatMap(passedBy).map(String)) {
    if (passed.has(place)) crossings.add(place);
    passed.add(place);
  }
  return crossings;
}

/** The squares between a ray's ends. */
function passedBy(ray: LaserRay): Place[] {
  return Array.from({ length: ray.length - 1 }, (_, at) => along(ray, at + 1));
}

function along({ from, step }: LaserRay, steps: number): Place {
  return [from[0] + steps * step[0], from[1] + steps * step[1]];
}

function inUnits(at: number): number {
  return (at + 0.5) * SQUARE;
}

function pathOf(rays: LaserRay[]): string {
  const line = (ray: LaserRay): string =>
    `M${along(ray, 0).map(inUnits)}L${along(ray, ray.length).map(inUnits)}`;
  return rays.map(line).join("");
}
