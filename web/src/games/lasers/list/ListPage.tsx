// All the puzzles: the daily one, random ones by grade, the campaign, and a way to one's own.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { desk } from "../../../engine/desk.ts";
import type { LaserEntry, LaserList } from "../../../engine/types.ts";
import { Icon } from "../../../ui/Icon.tsx";
import { useTitle } from "../../../ui/title.ts";
import { capitalised } from "../../../ui/words.ts";
import { Picture } from "../board/Picture.tsx";
import { Later } from "../Later.tsx";
import { startingScene } from "../opening.ts";
import { Pending } from "../Pending.tsx";
import { BOUNTIES, EDITOR, placeOf } from "../places.ts";
import { Title } from "../Title.tsx";
import { Unsaved } from "../Unsaved.tsx";
import { useHasChains } from "../use-has-chains.ts";
import { useWork } from "../use-work.ts";
import { PasteForm } from "./PasteForm.tsx";
import { standingOf, useList } from "./use-list.ts";
import "./ListPage.css";

/** Random seeds stay below this, so that a puzzle's name is short enough to tell a friend. */
const SEEDS = 1_000_000;

export function ListPage(): JSX.Element {
  const work = useList();
  if (work.state === "done") return <List list={work.value} />;
  return <Pending work={work} doing="Listing the puzzles" failure="The puzzles cannot be listed" />;
}

function List({ list }: { list: LaserList }): JSX.Element {
  useTitle("Laser puzzles");
  const seed = useMemo(() => Math.floor(Math.random() * SEEDS), []);
  const hasChains = useHasChains();
  const daily = list.entries.find(({ series }) => series === "daily");
  const campaign = list.entries.filter(({ series }) => series === "campaign");
  const grades = list.entries.flatMap(({ grade }) => grade ?? []);
  return (
    <div class="laser-list stack">
      <Title above={list.summary}>Laser puzzles</Title>
      <Unsaved />
      <div class="laser-offers">
        <section class="card stack">
          <h2>Daily puzzle</h2>
          <p class="muted">
            {daily?.best ? `Solved: ${daily.best}.` : "The same for everybody, and new each day."}
          </p>
          <a class="button primary" href={placeOf("daily")}>
            <Icon name="calendar" />
            Play today's puzzle
          </a>
        </section>
        <section class="card stack">
          <h2>Random puzzle</h2>
          <p class="muted">Each one needs all of its pieces.</p>
          <div class="row">
            {grades.map((grade) => (
              <a key={grade} class="button" href={placeOf(`${grade}-${seed}`)}>
                {capitalised(grade)}
              </a>
            ))}
          </div>
        </section>
        <section class="card stack">
          <h2>Your own</h2>
          <p class="muted">Make a puzzle, and send it as a link.</p>
          <a class="button" href={EDITOR}>
            <Icon name="edit" />
            Open the editor
          </a>
        </section>
        {hasChains && (
          <section class="card stack">
            <h2>Bounties</h2>
            <p class="muted">The first to solve one takes its author's ether.</p>
            <a class="button" href={BOUNTIES}>
              <Icon name="coins" />
              See the bounties
            </a>
          </section>
        )}
      </div>
      <h2>Campaign</h2>
      <ol class="laser-campaign plain-list">
        {campaign.map((entry) => (
          <Card key={entry.name} entry={entry} standing={standingOf(entry, list)} />
        ))}
      </ol>
      <PasteForm />
    </div>
  );
}

function Card({ entry, standing }: { entry: LaserEntry; standing: string }): JSX.Element {
  const { name, title, best } = entry;
  const scene = useWork(name, async () => startingScene(await desk.ask("laser_puzzle", name)));
  return (
    <li>
      <a class="card" href={placeOf(name)}>
        <div>
          {scene.state === "done" && (
            <Later>
              <Picture scene={scene.value} isSmall />
            </Later>
          )}
        </div>
        <b>
          {name}. {title}
        </b>
        <span class={best ? "is-solved" : "muted"}>
          {best && <Icon name="check" />}
          <span class={best ? "visually-hidden" : undefined}>{capitalised(standing)} </span>
          {best}
        </span>
      </a>
    </li>
  );
}
