// The four games. Each card starts its game with one click.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { PAGES } from "../app/chunks.ts";
import { lazy } from "../app/loading.tsx";
import { GAME_NAMES, inviteHash, playHash, rememberedPlan } from "../app/plan.ts";
import type { ScreenName } from "../engine/types.ts";
import { Icon } from "../ui/Icon.tsx";
import { GameArt, type GameName } from "./GameArt.tsx";
import "./GameCards.css";

const OptionsDialog = lazy(PAGES.options);

const PITCHES: Record<GameName, string> = {
  battleship: "Hide your fleet. Find theirs, and sink it.",
  hangman: "Guess the word, or hide one of your own.",
  lasers: "Bend and mix light to hit every target.",
  world: "Race through the fog to keys and the exit.",
};

interface CardProps {
  game: GameName;
  name: string;
  href: string;
  /** What the main button says. */
  action: string;
  children: ComponentChildren;
}

function Card({ game, name, href, action, children }: CardProps): JSX.Element {
  return (
    <li class="game-card card">
      <GameArt game={game} />
      <h2>{name}</h2>
      <p class="muted">{PITCHES[game]}</p>
      <a class="button primary game-card-play" href={href} aria-label={`${action}: ${name}`}>
        {action}
      </a>
      {children}
    </li>
  );
}

function MatchCard({ game }: { game: ScreenName }): JSX.Element {
  const [showsOptions, setShowsOptions] = useState(false);
  const plan = rememberedPlan(game);
  const name = GAME_NAMES[game];
  return (
    <Card game={game} name={name} href={playHash(game, plan)} action="Play a bot">
      <a class="button quiet" href={inviteHash(game, plan)} aria-label={`Invite a friend: ${name}`}>
        Invite a friend
      </a>
      <button
        type="button"
        class="button icon-only game-card-options"
        aria-label={`Options: ${name}`}
        title="Options"
        onClick={() => setShowsOptions(true)}
      >
        <Icon name="sliders" />
      </button>
      {showsOptions && <OptionsDialog game={game} onClose={() => setShowsOptions(false)} />}
    </Card>
  );
}

export function GameCards(): JSX.Element {
  return (
    <ul class="game-cards plain-list" aria-label="Games">
      <MatchCard game="battleship" />
      <MatchCard game="hangman" />
      <Card game="lasers" name="Lasers" href="#/lasers" action="Solve puzzles">
        <a class="button quiet" href="#/lasers/editor">
          Make a puzzle
        </a>
      </Card>
      <MatchCard game="world" />
    </ul>
  );
}
