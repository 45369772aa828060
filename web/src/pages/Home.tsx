// The first screen: the four games, today's challenges, and the visitor's own matches.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { findDailyWord, matches } from "../app/history.ts";
import { useIsPersisted } from "../app/persistence.ts";
import { navigate } from "../app/route.ts";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { useTitle } from "../ui/title.ts";
import { FileButton } from "./FileButton.tsx";
import { GameCards } from "./GameCards.tsx";
import { pastedHash } from "./links.ts";
import { MatchList } from "./MatchList.tsx";
import "./Home.css";

const STEPS: [icon: IconName, title: string, text: string][] = [
  [
    "lock",
    "Your secrets stay with you",
    "Your fleet, your word and your path stay on your device while you play. No server holds them.",
  ],
  [
    "shield",
    "Every answer is proved",
    "When you say “miss”, your device proves that it is true, and gives nothing else away.",
  ],
  [
    "link",
    "A link is all it takes",
    "There is no account and nothing to install. Games against bots even work offline.",
  ],
];

interface ShortcutProps {
  href: string;
  icon: IconName;
  title: string;
  text: string;
}

function Shortcut({ href, icon, title, text }: ShortcutProps): JSX.Element {
  return (
    <a class="shortcut card" href={href}>
      <span class="badge">
        <Icon name={icon} />
      </span>
      <span>
        <strong>{title}</strong> <span class="muted small">{text}</span>
      </span>
      <Icon name="next" />
    </a>
  );
}

function DailyWord(): JSX.Element {
  const begun = findDailyWord();
  const state = begun?.isFinished ? "Done. See your result" : "Go on where you stopped";
  return (
    <Shortcut
      href="#/play/daily-word"
      icon={begun?.isFinished ? "check" : "calendar"}
      title="Daily word"
      text={begun ? state : "One word for everybody today"}
    />
  );
}

function OpenForm(): JSX.Element {
  const [text, setText] = useState("");

  function open(event: Event): void {
    event.preventDefault();
    if (text.trim()) navigate(pastedHash(text));
  }

  return (
    <form class="open-form" onSubmit={open}>
      <label class="field">
        Were you sent an invitation?
        <input
          required
          value={text}
          placeholder="Paste it here"
          autocomplete="off"
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="button">
        Open
      </button>
      <FileButton />
    </form>
  );
}

export function Home(): JSX.Element {
  const isPersisted = useIsPersisted();
  useTitle();
  return (
    <div class="home">
      <div class="hero">
        <h1>Games of secrets, played fair</h1>
        <p>Nobody can peek, and nobody can cheat. Play a bot, or send a friend a link.</p>
      </div>
      <MatchList title="Continue" entries={matches.value.filter((entry) => !entry.isFinished)} />
      <GameCards />
      <div class="shortcuts">
        <DailyWord />
        <Shortcut
          href="#/lasers/daily"
          icon="sun"
          title="Daily puzzle"
          text="A new laser puzzle each day"
        />
        <Shortcut
          href="#/lobby"
          icon="people"
          title="Find an opponent"
          text="See who is waiting to play"
        />
      </div>
      <div class="shortcuts">
        <Shortcut
          href="#/stakes/new"
          icon="coins"
          title="Play for a stake"
          text="Put up ether from your wallet"
        />
        <Shortcut
          href="#/stakes"
          icon="wallet"
          title="Your stakes"
          text="Matches, payouts and accounts"
        />
      </div>
      <MatchList title="Past matches" entries={matches.value.filter((entry) => entry.isFinished)} />
      <section class="how stack" aria-labelledby="how-title">
        <h2 id="how-title">How it works</h2>
        <ul class="plain-list">
          {STEPS.map(([icon, title, text]) => (
            <li key={title}>
              <h3>
                <Icon name={icon} /> {title}
              </h3>
              <p class="muted">{text}</p>
            </li>
          ))}
        </ul>
      </section>
      <OpenForm />
      <div class="colophon muted small">
        <p>
          Matches are saved in this browser only.
          {!isPersisted && " A private window forgets them when it closes."}
        </p>
        <a href="licenses.txt">Licences</a>
      </div>
    </div>
  );
}
