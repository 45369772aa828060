// Finds Chromium, and keeps it from reaching anything but loopback.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-quic",
  "--disable-sync",
  "--no-pings",
  "--no-proxy-server",
  // The rule covers numeric addresses too.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

/** The options that start the Chromium which CHROMIUM names, or else the one on the path. */
export function launchOptions(): LaunchOptions {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || candidates.find(existsSync);
  if (!executablePath) throw new Error("Chromium is missing: install it, or set CHROMIUM");
  return { executablePath, args: FLAGS };
}
