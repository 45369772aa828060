// A link that is meant for somebody else: to copy, to share or to scan.

import type { JSX } from "preact";
import { CopyButton } from "./CopyButton.tsx";
import { Icon } from "./Icon.tsx";
import { QrCode } from "./QrCode.tsx";
import "./ShareLink.css";

interface FieldProps {
  link: string;
  /** The name of the field that shows the link. */
  label: string;
}

/** Shows a link, with the buttons that copy and share it. */
export function LinkField({ link, label }: FieldProps): JSX.Element {
  function share(): void {
    // Sharing fails when the visitor closes the system's sheet, which needs no message.
    navigator.share({ url: link }).catch(() => undefined);
  }

  return (
    <div class="link-field stack">
      <label class="field">
        {label}
        <input readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <div class="row">
        <CopyButton text={link} label="Copy link" class="button primary" />
        {"share" in navigator && (
          <button type="button" class="button" onClick={share}>
            <Icon name="share" />
            Share
          </button>
        )}
      </div>
    </div>
  );
}

interface Props extends FieldProps {
  /** Whether the QR code is shown at once. Otherwise it is one click further. */
  showsCode?: boolean;
}

export function ShareLink({ link, label, showsCode = false }: Props): JSX.Element {
  return (
    <div class="share-link">
      <LinkField link={link} label={label} />
      {showsCode ? (
        <QrCode text={link} />
      ) : (
        <details>
          <summary>QR code</summary>
          <QrCode text={link} />
        </details>
      )}
    </div>
  );
}

/** The whole address of a place in this page, given its fragment without the `#`. */
export function linkTo(fragment: string): string {
  return `${location.origin}${location.pathname}#${fragment}`;
}
