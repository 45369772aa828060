// The picture of a board: its squares, its beams with their letters, and its pieces.

import type { JSX } from "preact";
import type { LaserScene } from "../../../engine/types.ts";
import { BeamLetters, Beams, SQUARE } from "./Beams.tsx";
import { PieceArt } from "./PieceArt.tsx";
import "./Picture.css";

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
      {!isSmall && <BeamLetters scene={scene} />}
    </svg>
  );
}

function middleOf(at: number, width: number): [number, number] {
  return [((at % width) + 0.5) * SQUARE, (Math.floor(at / width) + 0.5) * SQUARE];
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
    <g class="laser-coordinates" font-size={6 + 1.4 * width}>
      {top.map(({ name }, column) => (
        <text key={name} x={(column + 1) * SQUARE - 7} y={10 + 1.4 * width} text-anchor="end">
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
