// The terms on which the visitor offers a match for a stake.

import { signal } from "@preact/signals";
import type { InputHTMLAttributes, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { rememberedPlan, rememberPlan } from "../app/plan.ts";
import { navigate } from "../app/route.ts";
import type { Payer, ScreenName, Setup, StakeTerms } from "../engine/types.ts";
import { GameArt } from "../pages/GameArt.tsx";
import { GAMES, GameOptions } from "../pages/GameOptions.tsx";
import { NameField } from "../pages/NameField.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { useTitle } from "../ui/title.ts";
import { PayerPicker } from "./PayerPicker.tsx";
import { ServiceGate } from "./ServiceGate.tsx";
import { startJob } from "./service.ts";
import { jobHash } from "./tables.ts";
import "./HostForm.css";

/** What has been typed. It is still there when the visitor comes back to change a term. */
const typed = signal({ stake: "", clock: "", reserve: "", against: "" });
const isOnChain = signal(false);

interface FieldProps extends Pick<InputHTMLAttributes, "placeholder" | "inputMode" | "pattern"> {
  label: string;
  name: keyof typeof typed.value;
}

function Field({ label, name, ...rest }: FieldProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        {...rest}
        value={typed.value[name]}
        autocomplete="off"
        onInput={(event) => {
          typed.value = { ...typed.value, [name]: event.currentTarget.value.trim() };
        }}
      />
    </label>
  );
}

/** A stake needs two seats, and in hangman a word for each. */
function fitForStake(setup: Setup): Setup {
  if (setup.game === "world") return { ...setup, players: 2 };
  return setup.game === "hangman" ? { ...setup, has_two_legs: true } : setup;
}

function termsAsTyped(): StakeTerms {
  const { stake, clock, reserve, against } = typed.value;
  const seconds = (minutes: string): number | null => (minutes ? Number(minutes) * 60 : null);
  return {
    stake: stake || null,
    clock: seconds(clock),
    reserve: seconds(reserve),
    against: against || null,
    is_on_chain: isOnChain.value,
  };
}

function MoreTerms(): JSX.Element {
  const minutes = { inputMode: "numeric", pattern: "\\d{1,5}" } as const;
  return (
    <div class="stack">
      <Field
        label="Whole minutes for each move"
        name="clock"
        placeholder="As usual on the chain"
        {...minutes}
      />
      <Field
        label="Whole minutes in reserve for the match"
        name="reserve"
        placeholder="15"
        {...minutes}
      />
      <Field label="Opponent's account" name="against" placeholder="Anybody" />
      <p class="muted small">
        For an opponent in a browser, that is the play account which they see under “Your stakes”.
      </p>
      <label class="check">
        <input
          type="checkbox"
          checked={isOnChain.value}
          onChange={(event) => {
            isOnChain.value = event.currentTarget.checked;
          }}
        />
        Make every move a transaction
      </label>
    </div>
  );
}

export function HostForm({ first = "battleship" }: { first?: ScreenName }): JSX.Element {
  const [game, setGame] = useState(first);
  const form = useRef<HTMLFormElement>(null);
  const more = useRef<HTMLDetailsElement>(null);
  const plan = rememberedPlan(game);
  const setup = fitForStake(plan.setup);
  useTitle("Play for a stake");

  function host(payer: Payer): void {
    if (more.current?.querySelector(":invalid")) more.current.open = true;
    if (!form.current?.reportValidity()) return;
    navigate(jobHash(startJob({ task: "host", payer, setup, terms: termsAsTyped() })));
  }

  return (
    <form class="host-form card" ref={form} onSubmit={(event) => event.preventDefault()}>
      <div class="offer-head">
        <GameArt game={game} />
        <div>
          <h1>Play for a stake</h1>
          <p class="muted">Two players put up the same, and the winner takes both.</p>
        </div>
      </div>
      <div class="stack">
        <Segmented label="Game" options={GAMES} value={game} onChange={setGame} />
        <GameOptions
          setup={setup}
          isFriendly
          isStaked
          onChange={(changed) => rememberPlan(game, { ...plan, setup: changed })}
        />
        <NameField />
      </div>
      <div class="stack">
        <Field
          label="Stake in ETH"
          name="stake"
          placeholder="0.01, or more if gas is dear"
          inputMode="decimal"
        />
        <details ref={more}>
          <summary>More terms</summary>
          <MoreTerms />
        </details>
        <ServiceGate>
          <PayerPicker action="See the terms" onPayer={host} />
        </ServiceGate>
      </div>
    </form>
  );
}
