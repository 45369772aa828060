// The picture of a board: its squares, its beams with their letters, and its pieces.

import type { JSX } from "preact";
import type { LaserRay, LaserScene } from "../../../engine/types.ts";
import { letterOf, NIGHT, PAINT } from "./colours.ts";
import { PieceArt } from "./PieceArt.tsx";
import "./Picture.css";

/** The width of a square, in the picture's units. */
const SQUARE = 100;
/** The width and the opacity of each stroke of a beam, from its glow to its core. */
const LAYERS = [
  [40, 0.07],
  [26, 0.12],
  [14, 0.28],
  [7, 1],
] as const;

interface Props {
  scene: LaserScene;
  /** Whether it is too small for the names of squares and the letters on beams. */
  isSmall?: boolean;
}

export function Picture({ scene, isSmall = false }: Props): JSX.Element {
  const { width, height, rays, squares } = scene;
  return (
    <svg
      class="laser-picture"
      viewBox={`0 0 ${width * SQUARE} ${height * SQUARE}`}
      aria-hidden="true"
    >
      <path class="laser-lines" d={gridLines(width, height)} />
      {!isSmall && <Coordinates scene={scene} />}
      <path class="laser-plates" d={plates(scene)} />
      <Beams rays={rays} />
      {squares.map(
        ({ name, piece }, at) =>
          piece && (
            <g key={name + piece.kind} transform={`translate(${middleOf(at, width).join(" ")})`}>
              <PieceArt {...piece} />
            </g>
          ),
      )}
      {!isSmall &&
        rays.map((ray) => <BeamLetter key={`${ray.from} ${ray.step}`} ray={ray} scene={scene} />)}
    </svg>
  );
}

function middleOf(at: number, width: number): [number, number] {
  return [((at % width) + 0.5) * SQUARE, (Math.floor(at / width) + 0.5) * SQUARE];
}

/** The point that lies so many steps along a ray. */
function along({ from, step }: LaserRay, steps: number): [number, number] {
  return [(from[0] + steps * step[0] + 0.5) * SQUARE, (from[1] + steps * step[1] + 0.5) * SQUARE];
}

function gridLines(width: number, height: number): string {
  const lines: string[] = [];
  for (let x = 1; x < width; x++) lines.push(`M${x * SQUARE} 0V${height * SQUARE}`);
  for (let y = 1; y < height; y++) lines.push(`M0 ${y * SQUARE}H${width * SQUARE}`);
  return lines.join("");
}

/** The outlines of the plates on which loose pieces stand. */
function plates({ squares, width }: LaserScene): string {
  const plate = "m-33-45h66q12 0 12 12v66q0 12-12 12h-66q-12 0-12-12v-66q0-12 12-12";
  return squares
    .map(({ piece }, at) => (piece?.is_loose ? `M${middleOf(at, width)}${plate}` : ""))
    .join("");
}

/** The letters of the columns along the top, and the numbers of the rows down the left. */
function Coordinates({ scene: { squares, width } }: { scene: LaserScene }): JSX.Element {
  const top = squares.slice(0, width);
  const left = squares.filter((_, at) => at % width === 0);
  return (
    <g class="laser-coordinates" font-size={10 + width}>
      {top.map(({ name }, column) => (
        <text key={name} x={(column + 1) * SQUARE - 7} y={15 + width} text-anchor="end">
          {name.charAt(0)}
        </text>
      ))}
      {left.map(({ name }, row) => (
        <text key={`row ${name}`} x="6" y={(row + 1) * SQUARE - 8}>
          {name.slice(1)}
        </text>
      ))}
    </g>
  );
}

function Beams({ rays }: { rays: LaserRay[] }): JSX.Element {
  const pathOf = (some: LaserRay[]): string =>
    some.map((ray) => `M${along(ray, 0)}L${along(ray, ray.length)}`).join("");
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

/** Names a ray's colour between two squares. On a large board it is drawn larger, to stay legible. */
function BeamLetter({ ray, scene }: { ray: LaserRay; scene: LaserScene }): JSX.Element {
  const radius = 8 + 1.3 * Math.max(scene.width, scene.height);
  const [x, y] = along(ray, Math.floor((ray.length - 1) / 2) + 0.5);
  const inside = (at: number, squares: number): number =>
    Math.min(Math.max(at, radius), squares * SQUARE - radius);
  const paint = PAINT[ray.colour];
  return (
    <g
      class="laser-beam-letter"
      transform={`translate(${inside(x, scene.width)} ${inside(y, scene.height)})`}
    >
      <circle r={radius} fill={NIGHT} stroke={paint} stroke-width="2" />
      <text y={0.48 * radius} font-size={1.35 * radius} fill={paint}>
        {letterOf(ray.colour)}
      </text>
    </g>
  );
}
