// A screen's heading, with a small line above it.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  above: ComponentChildren;
  children: ComponentChildren;
}

export function Title({ above, children }: Props): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);

  // The link that led here has gone with its screen, so the focus needs a new place.
  useEffect(() => {
    if (document.activeElement?.matches("body, main"))
      heading.current?.focus({ preventScroll: true });
  }, []);

  return (
    <div>
      <p class="laser-eyebrow">{above}</p>
      <h1 ref={heading} tabIndex={-1}>
        <bdi>{children}</bdi>
      </h1>
    </div>
  );
}
