// A screen that says one thing, with the ways on from there.

import type { ComponentChildren, JSX } from "preact";
import { useFocusOnArrival } from "./focus.ts";
import { Icon, type IconName } from "./Icon.tsx";
import { useTitle } from "./title.ts";
import "./Message.css";

interface Props {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}

export function Message({ icon, title, children }: Props): JSX.Element {
  const heading = useFocusOnArrival<HTMLHeadingElement>(title);
  useTitle(title);
  return (
    <div class="message card stack">
      <span class="badge">
        <Icon name={icon} />
      </span>
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {children}
    </div>
  );
}

export function HomeLink(): JSX.Element {
  return (
    <a class="button quiet" href="#/">
      Back to the games
    </a>
  );
}
