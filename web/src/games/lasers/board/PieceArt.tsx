// The drawing of one piece. A square is 100 units wide, with the origin in its middle.

import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { ColourName, LaserGlow, LaserTool, PieceKind } from "../../../engine/types.ts";
import { letterOf, NIGHT, PAINT } from "./colours.ts";
import "./PieceArt.css";

interface Props extends LaserTool {
  /** The eighths of a turn, clockwise from north. */
  facing?: number | null;
  glow?: LaserGlow;
}

const METAL = "#22384a";
const GLASS = "#dff3ff";
const ALARM = "#ff9b45";
/** How a piece stands in a tray or a legend: it meets light from the left, or shines to the right. */
const FACING_IN_HAND: Partial<Record<PieceKind, number>> = {
  source: 2,
  mirror: 7,
  splitter: 6,
  scatterer: 6,
  prism: 6,
};

/** A piece on a dark tile of its own, for a tray or a legend. */
export function PieceTile({ kind, colour, facing, glow }: Props): JSX.Element {
  return (
    <svg class="laser-tile" viewBox="-56 -56 112 112" aria-hidden="true">
      <PieceArt kind={kind} colour={colour} facing={facing ?? FACING_IN_HAND[kind]} glow={glow} />
    </svg>
  );
}

export function PieceArt({ kind, colour, facing, glow = "dark" }: Props): JSX.Element {
  const angle = useNearestAngle(45 * (facing ?? 0));
  return useMemo(() => {
    const paint = PAINT[colour ?? "white"];
    const isBright = kind === "source" || glow === "lit";
    return (
      <g class="laser-piece">
        <g style={{ transform: `rotate(${angle}deg)` }}>{shape(kind, paint, glow)}</g>
        {colour && <Letter colour={colour} fill={isBright ? NIGHT : paint} />}
        {glow === "lit" && <Badge fill={GLASS} path="m-7 0 5 5 9-10" />}
        {glow === "wrong" && <Badge fill={ALARM} path="M0-8v9m0 7v.1" />}
      </g>
    );
  }, [kind, colour, angle, glow]);
}

/** Adds whole turns to an angle, so that a piece takes the short way round from its last one. */
function useNearestAngle(angle: number): number {
  const last = useRef(angle);
  last.current = angle + 360 * Math.round((last.current - angle) / 360);
  return last.current;
}

function Letter({ colour, fill }: { colour: ColourName; fill: string }): JSX.Element {
  return (
    <text y="12" font-size="34" fill={fill}>
      {letterOf(colour)}
    </text>
  );
}

function Badge({ fill, path }: { fill: string; path: string }): JSX.Element {
  return (
    <g transform="translate(29 -29)" stroke={NIGHT}>
      <circle r="17" fill={fill} stroke-width="3" />
      <path d={path} stroke-width="5" />
    </g>
  );
}

/** The part of a piece that turns, as it stands when it faces north. */
function shape(kind: PieceKind, paint: string, glow: LaserGlow): JSX.Element {
  switch (kind) {
    case "wall":
      return (
        <>
          <rect x="-47" y="-47" width="94" height="94" rx="9" fill="#364a5a" />
          <path d="M-45-16h90M-45 16h90M0-45v29M-22-16v32M22-16v32M0 16v29" stroke="#263745" />
        </>
      );
    case "bomb":
      return <Bomb isHit={glow === "wrong"} />;
    case "target":
      return <Target paint={paint} glow={glow} />;
    case "source":
      return (
        <>
          <path d="M-8-46H8l6 18h-28z" fill={GLASS} />
          <path d="M-16-31h32l16 18v39q0 9-9 9h-46q-9 0-9-9v-39z" fill={paint} stroke={NIGHT} />
        </>
      );
    case "filter":
      return (
        <>
          <path d="M0-39 39 0 0 39-39 0z" fill={NIGHT} />
          <path d="M0-39 39 0 0 39-39 0z" fill={paint} fill-opacity=".2" stroke={paint} />
        </>
      );
    case "mirror":
      return (
        <>
          <path d="M-38 3h76l-9 15h-58z" fill="#5a7386" stroke="#5a7386" />
          <path d="M-39 0h78" stroke={GLASS} stroke-width="8" />
          <path d="m-8-19 8-8 8 8" stroke={GLASS} opacity=".75" />
        </>
      );
    case "splitter":
      return <Junction channels="M0-30V0M-27 0h54m-9-8 9 8-9 8m-36-16-9 8 9 8" />;
    case "scatterer":
      return <Junction channels="M0-30V0l19 19M0 0l-19 19m38-12v12H7M-19 7v12h12" />;
    case "prism":
      return (
        <>
          <path d="M0-38 37 27h-74z" fill="#2d5068" stroke={GLASS} stroke-width="5" />
          <path d="M0-1-19 18" stroke={PAINT.blue} stroke-width="6" />
          <path d="M0-1 19 18" stroke={PAINT.green} stroke-width="6" />
          <path d="M0 0v19" stroke={PAINT.red} stroke-width="6" />
          <path d="M0-34v33" stroke={GLASS} stroke-width="6" />
        </>
      );
  }
}

/** A round body with a mouth for the light, and the ways that the light takes through it. */
function Junction({ channels }: { channels: string }): JSX.Element {
  return (
    <>
      <circle r="35" fill={METAL} stroke="#7f9bb0" stroke-width="3" />
      <path d="M-13-41h26L0-24z" fill={GLASS} stroke={GLASS} />
      <path d={channels} stroke={GLASS} stroke-width="5" />
    </>
  );
}

function Target({ paint, glow }: { paint: string; glow: LaserGlow }): JSX.Element {
  return (
    <>
      {glow === "lit" && (
        <g class="laser-halo" fill={paint}>
          <circle r="58" opacity=".1" />
          <circle r="47" opacity=".2" />
        </g>
      )}
      <circle r="35" fill={NIGHT} stroke={paint} stroke-width="5" />
      {glow === "lit" && <circle r="27" fill={paint} />}
      {glow === "partial" && <path d="M-27 0a27 27 0 0 0 54 0z" fill={paint} opacity=".35" />}
      {glow !== "lit" && <circle r="26" stroke={paint} stroke-width="2" stroke-dasharray="2 7" />}
    </>
  );
}

function Bomb({ isHit }: { isHit: boolean }): JSX.Element {
  const edge = isHit ? ALARM : "#8295a3";
  return (
    <>
      {isHit && <circle class="laser-halo" r="52" fill={ALARM} opacity=".28" />}
      <path d="M0-31v62M-31 0h62M-22-22l44 44M22-22l-44 44" stroke={edge} stroke-width="7" />
      <circle r="22" fill={isHit ? "#7a2a12" : "#060b10"} stroke={edge} stroke-width="3" />
      <path d="M-13-3a13 13 0 0 1 10-10" stroke={edge} />
    </>
  );
}
