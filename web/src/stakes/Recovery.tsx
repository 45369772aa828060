// Finds matches and money that this browser does not know, by the wallet or by a saved file.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Icon } from "../ui/Icon.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { Errand } from "./Errand.tsx";
import type { Job } from "./job.ts";
import { PayerPicker } from "./PayerPicker.tsx";
import { startJob } from "./service.ts";

const SPANS = [
  { value: 3, label: "3 days" },
  { value: 30, label: "A month" },
  { value: 365, label: "A year" },
];
/** A saved account is far smaller, so the engine refuses any file that is cut here. */
const MOST_BYTES = 1 << 16;

export function Recovery(): JSX.Element {
  const [days, setDays] = useState(3);
  const [job, setJob] = useState<Job | null>(null);
  const input = useRef<HTMLInputElement>(null);

  async function restore(): Promise<void> {
    const file = await input.current?.files?.[0]?.slice(0, MOST_BYTES).text();
    if (file !== undefined) setJob(startJob({ task: "restore", file, days }));
  }

  return (
    <section class="card stack" aria-labelledby="recovery-title">
      <h2 id="recovery-title">Is something missing?</h2>
      <p class="muted small">
        In a new browser, or after this site's data was cleared, the same wallet finds your matches
        and your money again, as long as it signs as it did.
      </p>
      {job && (
        <Errand job={job} done="The search is over. All that was found is listed on this page." />
      )}
      {(!job || job.ending.value) && (
        <>
          <Segmented label="Look back for" options={SPANS} value={days} onChange={setDays} />
          <PayerPicker
            action="Find my matches"
            onlySigns
            onPayer={(payer) => setJob(startJob({ task: "recover", payer, days }))}
          />
          <button type="button" class="button" onClick={() => input.current?.click()}>
            <Icon name="file" />
            Restore a saved account
          </button>
          <input ref={input} type="file" hidden onChange={restore} />
        </>
      )}
    </section>
  );
}
