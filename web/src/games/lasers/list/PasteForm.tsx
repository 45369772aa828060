// Opens a puzzle, or checks a proof, that was printed by the terminal.

import type { JSX } from "preact";
import { navigate } from "../../../app/route.ts";
import { placeOf } from "../places.ts";

export function PasteForm(): JSX.Element {
  function open(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const puzzle = String(fields.get("puzzle")).trim();
    const proof = String(fields.get("proof")).replace(/\s/g, "");
    const place = /#\/lasers\/\S+$/.exec(puzzle)?.[0];
    navigate(place && !proof ? place : placeOf(puzzle, proof));
  }

  return (
    <details class="laser-paste">
      <summary>Open a puzzle or a proof from its text</summary>
      <form class="card stack" onSubmit={open}>
        <label class="field">
          Puzzle: its text, its link or its name
          <input name="puzzle" required placeholder="light1…, 12 or hard-7" autocomplete="off" />
        </label>
        <label class="field">
          Proof, if you have one
          <input name="proof" placeholder="lasers1…" autocomplete="off" />
        </label>
        <button type="submit" class="button primary">
          Open
        </button>
      </form>
    </details>
  );
}
