// A modal dialog. It is open for as long as it is drawn, and then gives the focus back.

import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon.tsx";
import "./Dialog.css";

interface Props {
  title: string;
  /** Called for Escape, the close button and a click beside the dialog. */
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.setAttribute("closedby", "any");
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  // The event comes a frame late. If this dialog is gone by then, `onClose` could close its successor.
  function onClosed(): void {
    if (element.current?.isConnected) onClose();
  }

  return (
    <dialog class="dialog" ref={element} aria-labelledby={titleId} onClose={onClosed}>
      <div class="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <button type="button" class="button quiet icon-only" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      <div class="stack">{children}</div>
      <div class="visually-hidden" aria-live="polite" />
    </dialog>
  );
}
