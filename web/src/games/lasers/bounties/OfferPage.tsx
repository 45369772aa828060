// The screen on which an author puts a bounty on a puzzle.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { desk } from "../../../engine/desk.ts";
import type { BountyOffer, LaserAppraisal, LaserPuzzle, Payer } from "../../../engine/types.ts";
import { ExplorerLink } from "../../../stakes/Links.tsx";
import { PayerPicker } from "../../../stakes/PayerPicker.tsx";
import { ServiceGate } from "../../../stakes/ServiceGate.tsx";
import { useFocusOnArrival } from "../../../ui/focus.ts";
import { Notice } from "../../../ui/Notice.tsx";
import { ProgressBar } from "../../../ui/ProgressBar.tsx";
import { Segmented } from "../../../ui/Segmented.tsx";
import { linkTo, ShareLink } from "../../../ui/ShareLink.tsx";
import { useTitle } from "../../../ui/title.ts";
import { reasonOf } from "../../../ui/words.ts";
import { openPuzzle } from "../opening.ts";
import { Pending } from "../Pending.tsx";
import { BOUNTIES, bountyPlace, EDITOR } from "../places.ts";
import { keptSolution } from "../solutions.ts";
import { Title } from "../Title.tsx";
import { useWork } from "../use-work.ts";
import { Thumbnail } from "./BountyCard.tsx";
import { type NewsOf, useErrand } from "./errand.ts";
import { Steps } from "./Steps.tsx";

const DAY = 24 * 3600;
const TIMES = [
  { value: DAY, label: "1 day" },
  { value: 7 * DAY, label: "7 days" },
  { value: 30 * DAY, label: "30 days" },
];

export function OfferPage({ wish }: { wish: string }): JSX.Element {
  const work = useWork(wish, (own) => openPuzzle(wish, own));
  if (work.state === "done") return <Offer puzzle={work.value.puzzle} />;
  return <Pending work={work} doing="Opening the puzzle" failure="This puzzle cannot be opened" />;
}

function Offer({ puzzle }: { puzzle: LaserPuzzle }): JSX.Element {
  const bot = useWork(puzzle.text, (own) => own.ask("laser_appraise", puzzle.text));
  useTitle("Offer a bounty");
  return (
    <div class="bounty-offer card stack">
      <div class="bounty-offer-head">
        <Thumbnail puzzle={puzzle.text} />
        <Title above="Offer a bounty">{puzzle.title}</Title>
      </div>
      {bot.state === "working" && <ProgressBar label="The bot is trying to crack it" />}
      {bot.state === "failed" && <Notice tone="error">{bot.reason}</Notice>}
      {bot.state === "done" && <Appraised puzzle={puzzle.text} appraisal={bot.value} />}
    </div>
  );
}

function Appraised({ puzzle, appraisal }: Pick<BountyOffer, "puzzle" | "appraisal">): JSX.Element {
  const pieces = appraisal.solution ?? keptSolution(puzzle);
  if (pieces !== null) return <Terms puzzle={puzzle} pieces={pieces} appraisal={appraisal} />;
  const { verdict, is_impossible: isImpossible } = appraisal;
  return (
    <>
      <Notice tone={isImpossible ? "error" : "info"}>
        The bot {verdict}.{" "}
        {isImpossible
          ? "A bounty needs a puzzle that can be solved."
          : "A bounty carries your proof that the puzzle can be solved, so solve it yourself first."}
      </Notice>
      <a class="button primary" href={isImpossible ? EDITOR : `${EDITOR}/${puzzle}`}>
        {isImpossible ? "Back to the editor" : "Solve it"}
      </a>
    </>
  );
}

function BotsVerdict({ appraisal }: { appraisal: LaserAppraisal }): JSX.Element {
  return (
    <Notice tone={appraisal.solution === null ? "info" : "warning"}>
      <strong>The bot {appraisal.verdict}.</strong> {appraisal.warning}
    </Notice>
  );
}

function Terms(known: Pick<BountyOffer, "puzzle" | "pieces" | "appraisal">): JSX.Element {
  const [errand, start] = useErrand();
  const [amount, setAmount] = useState("0.01");
  const [openFor, setOpenFor] = useState(7 * DAY);
  const [chainId, setChainId] = useState(0);
  const [problem, setProblem] = useState("");
  const problemId = useId();
  const published = errand?.latest("published");

  async function publish(payer: Payer): Promise<void> {
    const refusal = await desk.ask("laser_check_bounty", amount).then(() => "", reasonOf);
    setProblem(refusal);
    if (refusal) return;
    setChainId(payer.chain_id);
    start({ errand: "publish", payer, offer: { ...known, amount, open_for: openFor } });
  }

  if (published) return <Published chainId={chainId} published={published} />;
  if (errand?.isRunning) {
    return (
      <ServiceGate>
        <Steps errand={errand} doing="Preparing your bounty" />
      </ServiceGate>
    );
  }
  return (
    <>
      <BotsVerdict appraisal={known.appraisal} />
      <div>
        <label class="field">
          Bounty in ETH
          <input
            inputMode="decimal"
            autocomplete="off"
            value={amount}
            aria-invalid={problem !== ""}
            aria-describedby={problemId}
            onInput={(event) => setAmount(event.currentTarget.value)}
          />
        </label>
        <p id={problemId} class="field-problem" role="status">
          {problem}
        </p>
      </div>
      <Segmented
        label="It stands for"
        options={TIMES}
        value={openFor}
        onChange={setOpenFor}
        hint="If nobody solves it in that time, you get the bounty back."
      />
      <Steps errand={errand} doing="" />
      <ServiceGate>
        <PayerPicker action="Publish" onPayer={publish} />
      </ServiceGate>
    </>
  );
}

interface PublishedProps {
  chainId: number;
  published: NewsOf<"published">;
}

function Published({ chainId, published }: PublishedProps): JSX.Element {
  const heading = useFocusOnArrival<HTMLHeadingElement>();
  const { number, is_new: isNew, hash } = published;
  return (
    <>
      <h2 ref={heading} tabIndex={-1}>
        {isNew ? `Published as bounty ${number}` : `This is your bounty ${number} already`}
      </h2>
      <p>
        {isNew ? "You can close this page." : "It still stands, so no second one was published."} If
        nobody wins it in time, open the list of bounties to get it back.{" "}
        {hash && (
          <>
            The transaction is <ExplorerLink chainId={chainId} kind="tx" hex={hash} />.
          </>
        )}
      </p>
      <ShareLink label="Link to the bounty" link={linkTo(bountyPlace(chainId, number).slice(1))} />
      <a class="button" href={`${BOUNTIES}/${chainId}`}>
        All bounties
      </a>
    </>
  );
}
