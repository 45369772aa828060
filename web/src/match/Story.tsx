// What has happened in the match.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { announce } from "../ui/announce.ts";
import "./Story.css";

const LINES_SHOWN = 5;
/** More new lines than this are a catching up, of which only the end is worth hearing. */
const MOST_READ_OUT = 6;

/** Spells out a word with gaps, such as "_A__", whose underscores a screen reader would skip or run together. */
function spoken(line: string): string {
  return line.replace(/(?<=^Yes: )[A-Z_]+$/, (word) =>
    [...word].join(", ").replaceAll("_", "blank"),
  );
}

/** Reads out the lines that are added after the first drawing. A step back reads the last line. */
export function useAnnouncements(lines: string[]): void {
  const told = useRef(lines.length);
  useEffect(() => {
    const news = lines.length < told.current ? lines.slice(-1) : lines.slice(told.current);
    told.current = lines.length;
    for (const line of news.slice(-MOST_READ_OUT)) announce(spoken(line));
  }, [lines]);
}

/** Lists the last few of some lines, after a button for the rest. */
export function RecentLines({ lines }: { lines: string[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const numbers = [...lines.keys()].slice(showsAll ? 0 : -LINES_SHOWN);
  return (
    <>
      {lines.length > LINES_SHOWN && (
        <button type="button" class="more-lines" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${lines.length}`}
        </button>
      )}
      <ol class="recent-lines plain-list">
        {numbers.map((number) => (
          <li key={number}>{lines[number]}</li>
        ))}
      </ol>
    </>
  );
}

export function Story({ lines }: { lines: string[] }): JSX.Element | null {
  useAnnouncements(lines);
  if (lines.length === 0) return null;
  return (
    <section class="panel card stack" aria-labelledby="story-title">
      <h2 id="story-title">Story</h2>
      <RecentLines lines={lines} />
    </section>
  );
}
