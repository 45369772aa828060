// Serves the built page with `fog relay --site`, on a free port of loopback.

import { join, resolve } from "node:path";
import { Fog } from "./fog.ts";

/** The folder with the built page. */
export const SITE_FOLDER = resolve(process.env.SITE ?? join(import.meta.dirname, "../../dist"));

/** A page that is being served. */
export interface Site {
  /** The page's address, which ends in a slash. */
  url: string;
  /** The address of the relay on the same port. */
  relay: string;
  stop(): Promise<void>;
}

/** Starts a relay that serves this folder. The page knows no other relay. */
export async function serveSite(folder: string = SITE_FOLDER): Promise<Site> {
  const fog = new Fog(["relay", "--listen", "127.0.0.1:0", "--no-database", "--site", folder]);
  const url = await fog.printed(/http:\/\/\S+(?=\n)/);
  return { url, relay: url.replace("http", "ws"), stop: () => fog.stop() };
}
