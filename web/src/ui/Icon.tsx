// The page's line icons. They are decoration, so whatever holds one also has a name.

import type { JSX } from "preact";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const PATHS = {
  back: "M19 12H5m6-6-6 6 6 6",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zm5 0V4M9 13v2m6-2v2",
  calendar: "M4 6h16v14H4zm0 5h16M8 3v5m8-5v5",
  check: "m5 12.5 4.5 4.5L19 7",
  clock: `${RING}m0 4v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  coins: "M5 7a7 3 0 1 0 14 0A7 3 0 1 0 5 7v10a7 3 0 0 0 14 0V7M5 12a7 3 0 0 0 14 0",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  edit: "m4 20 1-5L16 4l4 4L9 19zm9-13 4 4",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm10-2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  file: "M6 3h8l5 5v13H6zm8 0v5h5",
  first: "M6 6v12M18 6l-6 6 6 6",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2m0 3.3v.2`,
  hidden: "M3 9c4 7 14 7 18 0M12 14.5V18m-5.5-5L4 16m13.5-3 2.5 3",
  info: `${RING}m0 8v5.5m0-9v.2`,
  last: "M18 6v12M6 6l6 6-6 6",
  link: "m9 15 6-6m-4-3 1.5-1.5a4.9 4.9 0 0 1 7 7L18 13M6 11l-1.5 1.5a4.9 4.9 0 0 0 7 7L13 18",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  minus: "M5 12h14",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  next: "m9 6 6 6-6 6",
  pause: "M8 5v14m8-14v14",
  people:
    "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20a6.5 5.5 0 0 1 13 0M16 4.5a3.4 3.4 0 0 1 0 6m2.5 5c2 1 3 2.5 3 4.5",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 21a7 5.5 0 0 1 14 0",
  play: "M7 5v14l12-7z",
  plus: "M12 5v14M5 12h14",
  previous: "m15 6-6 6 6 6",
  rotate: "M20 12a8 8 0 1 1-3-6.2L20 9m0-5v5h-5",
  share: "M12 15V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  shield: "m12 3 8 3v5c0 5-3 8-8 10-5-2-8-5-8-10V6zm-3.5 9 2.5 2.5 4.5-5",
  shuffle: "M3 7h3c6 0 5 10 11 10h4M3 17h3c6 0 5-10 11-10h4m-3-3 3 3-3 3m0 4 3 3-3 3",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5m-6 5v5",
  star: "m12 3 2.8 5.8 6.2.9-4.5 4.4 1 6.3-5.5-3-5.5 3 1-6.3L3 9.7l6.2-.9z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zm0-6v2m0 16v2M2 12h2m16 0h2M5 5l1.3 1.3m11.4 11.4L19 19M5 19l1.3-1.3M17.7 6.3 19 5",
  talk: "M4 5h16v11h-9l-5 4v-4H4z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 4 4 8l4 4M4 8h10a6 6 0 0 1 0 12h-4",
  wallet: "M18 8V5H6a2 2 0 0 0 0 4h14v10H6a2 2 0 0 1-2-2V7m12 7h.2",
  warning: "M12 3.5 2.5 20h19zm0 6.5v4m0 3v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
