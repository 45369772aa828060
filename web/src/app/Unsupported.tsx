// Tells a visitor what their browser lacks.

import type { JSX } from "preact";
import { Message } from "../ui/Message.tsx";

export function Unsupported({ missing }: { missing: string[] }): JSX.Element {
  return (
    <Message icon="warning" title="This browser cannot run the games">
      <p>They run on your own device, and this is missing:</p>
      <ul class="plain-list">
        {missing.map((feature) => (
          <li key={feature}>
            <strong>{feature}</strong>
          </li>
        ))}
      </ul>
      <p>
        {isSecureContext
          ? "Update the browser, or turn off a mode that locks it down."
          : "Open the page with https://, or at localhost on the machine that serves it."}
      </p>
    </Message>
  );
}
