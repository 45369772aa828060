// Starts the page.

import "./styles/base.css";
import { render } from "preact";
import { App } from "./app/App.tsx";
import { followTheme } from "./app/preferences.ts";
import { warmUpAfterPaint } from "./app/warm-up.ts";
import { startOffline } from "./offline/register.ts";

followTheme();
startOffline();

// Loading the code, drawing and laying out are then three short tasks, and not one long one.
setTimeout(() => {
  render(<App />, document.getElementById("app") as HTMLElement);
  warmUpAfterPaint();
});
