// The frame around every screen, and the choice of the screen for the address.

import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Home } from "../pages/Home.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Message } from "../ui/Message.tsx";
import { reasonOf } from "../ui/words.ts";
import { PAGES, STAKES } from "./chunks.ts";
import { missingForEngine } from "./features.ts";
import { lazy } from "./loading.tsx";
import { type Route, route } from "./route.ts";
import { StakesBar } from "./StakesBar.tsx";
import { Unsupported } from "./Unsupported.tsx";
import "./App.css";

const Places = lazy(PAGES.others);
const Lasers = lazy(PAGES.lasers);
const Stakes = lazy(STAKES.pages);
const SettingsDialog = lazy(PAGES.settings);

const MISSING: string[] = missingForEngine();

function Screen({ fragment, visit }: Route): JSX.Element {
  if (fragment === "" || fragment === "/") return <Home />;
  if (MISSING.length > 0) return <Unsupported missing={MISSING} />;
  if (/^\/lasers($|[/?])/.test(fragment)) return <Lasers path={fragment.slice("/lasers".length)} />;
  if (/^\/stakes($|[/?])/.test(fragment)) return <Stakes key={visit} fragment={fragment} />;
  return <Places key={visit} fragment={fragment} />;
}

function Header(): JSX.Element {
  const [showsSettings, setShowsSettings] = useState(false);
  return (
    <header class="site-header">
      <a class="wordmark" href="#/">
        <svg viewBox="0 0 32 32" aria-hidden="true">
          <path d="M7 16a9 9 0 1 1 18 0z" />
          <path d="M3 20.5h17m5 0h4M7 26h4m5 0h9" />
        </svg>
        Fogbound
      </a>
      <nav class="row" aria-label="Site">
        <a class="button quiet" href="#/lobby">
          <Icon name="people" />
          Lobby
        </a>
        <button type="button" class="button quiet" onClick={() => setShowsSettings(true)}>
          <Icon name="sliders" />
          <span class="wide-only">Settings</span>
        </button>
      </nav>
      {showsSettings && <SettingsDialog onClose={() => setShowsSettings(false)} />}
    </header>
  );
}

function Crash({ error }: { error: unknown }): JSX.Element {
  return (
    <Message icon="warning" title="Something went wrong">
      <p>{reasonOf(error)} Your saved matches are safe.</p>
      <button type="button" class="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    </Message>
  );
}

export function App(): JSX.Element {
  const { fragment, visit } = route.value;
  const main = useRef<HTMLElement>(null);
  const [error, clearError] = useErrorBoundary((thrown) => reportError(thrown));

  useLayoutEffect(() => {
    if (visit === 0) return;
    clearError();
    scrollTo(0, 0);
    // A screen may have put the focus in a better place already.
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [visit]);

  return (
    <>
      <button type="button" class="skip-link button primary" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Header />
      <StakesBar />
      <main ref={main} tabIndex={-1}>
        {error ? <Crash error={error} /> : <Screen fragment={fragment} visit={visit} />}
      </main>
    </>
  );
}
