// A window on the map. It follows one place or shows everything, and can be dragged.

import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Coordinates } from "../../engine/types.ts";
import { idOf, middle, ROOM } from "./grid.ts";
import "./Camera.css";

/** How many pixels a press may move and still be a tap. */
const TAP_SLOP = 8;
/** How many rooms the shorter side of the window should show, and the zooms that it may take. */
const ROOMS_ACROSS = 7;
const CLOSE_ZOOM = { least: 0.82, most: 1.2 };
/** The pixels above and below a whole map, which the labels on the window take. */
const LABEL_ROOM = 40;
const STILL: Coordinates = { x: 0, y: 0 };

interface Size {
  width: number;
  height: number;
}

/** The point of the drawing that is in the window's middle, and the pixels that a unit takes. */
interface Shot {
  centre: Coordinates;
  zoom: number;
}

interface Props {
  /** The map in words. */
  label: string;
  /** The room to follow. Without one, all of `extent` is shown. */
  focus: Coordinates | null;
  extent: readonly Coordinates[];
  /** Whether a click on the room under the pointer would do something. */
  canPick?: boolean;
  onPick?(room: Coordinates): void;
  onHover?(room: Coordinates | null): void;
  children: ComponentChildren;
}

export function Camera(props: Props): JSX.Element {
  const { label, focus, extent, canPick, onPick, onHover, children } = props;
  const frame = useRef<HTMLDivElement>(null);
  const scene = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const press = useRef<{ start: Coordinates; panned: Coordinates } | null>(null);
  const [isDragging, setDragging] = useState(false);

  // A drag holds until the camera has something else to follow.
  const subject = focus ? idOf(focus) : "whole";
  const [pan, setPan] = useState(STILL);
  useLayoutEffect(() => setPan(STILL), [subject]);

  const { centre, zoom } = focus ? closeShot(focus, size) : wholeShot(extent, size);
  const left = size.width / 2 - centre.x * zoom + pan.x;
  const top = size.height / 2 - centre.y * zoom + pan.y;

  // The scene is measured, since the camera may be in mid-glide.
  const roomUnder = (event: PointerEvent): Coordinates => {
    const { x, y, width } = (scene.current as HTMLDivElement).getBoundingClientRect();
    return {
      x: Math.floor((event.clientX - x) / width),
      y: Math.floor((event.clientY - y) / width),
    };
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (!event.isPrimary || event.button !== 0 || !scene.current) return;
    frame.current?.setPointerCapture(event.pointerId);
    press.current = { start: { x: event.clientX, y: event.clientY }, panned: pan };
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (!event.isPrimary || !scene.current) return;
    if (!press.current) {
      onHover?.(roomUnder(event));
      return;
    }
    const { start, panned } = press.current;
    const moved = { x: event.clientX - start.x, y: event.clientY - start.y };
    if (!isDragging && Math.hypot(moved.x, moved.y) < TAP_SLOP) return;
    setDragging(true);
    setPan({ x: panned.x + moved.x, y: panned.y + moved.y });
  };
  const release = (): void => {
    press.current = null;
    setDragging(false);
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (!event.isPrimary) return;
    if (press.current && !isDragging) onPick?.(roomUnder(event));
    onHover?.(null);
    release();
  };

  return (
    <div
      ref={frame}
      class="world-camera"
      role="img"
      aria-label={label}
      data-pointer={isDragging ? "drag" : canPick ? "pick" : undefined}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={release}
      onPointerLeave={() => onHover?.(null)}
    >
      {size.width > 0 && (
        <div
          ref={scene}
          class="world-scene"
          style={{
            width: `${ROOM}px`,
            transform: `translate(${left}px, ${top}px) scale(${zoom})`,
            "--zoom": zoom,
          }}
        >
          {children}
        </div>
      )}
    </div>
  );
}

/** One layer of the scene, in which marks are drawn in the map's units. */
export function Drawing({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <svg class="world-drawing" aria-hidden="true">
      {children}
    </svg>
  );
}

function closeShot(focus: Coordinates, { width, height }: Size): Shot {
  const fitting = Math.min(width, height) / (ROOMS_ACROSS * ROOM);
  const zoom = Math.min(Math.max(fitting, CLOSE_ZOOM.least), CLOSE_ZOOM.most);
  return { centre: middle(focus), zoom };
}

function wholeShot(extent: readonly Coordinates[], size: Size): Shot {
  const span = (axis: "x" | "y"): { middle: number; length: number } => {
    const values = extent.length > 0 ? extent.map((at) => at[axis]) : [0];
    const least = Math.min(...values);
    const most = Math.max(...values);
    return { middle: (least + most) / 2, length: (most - least + 2) * ROOM };
  };
  const across = span("x");
  const down = span("y");
  const close = closeShot({ x: across.middle, y: down.middle }, size);
  const height = size.height - 2 * LABEL_ROOM;
  // Even a small map is shown from further away, with the shrines around it.
  const zoom = Math.min(close.zoom * 0.7, size.width / across.length, height / down.length);
  return { centre: close.centre, zoom };
}

function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
