// Writes the service worker, with the list of the files that it keeps.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Plugin, transformWithOxc } from "vite";
import { filesIn, outFolder } from "./folder.ts";

const SOURCE = resolve(import.meta.dirname, "../src/offline/service-worker.ts");
const WORKER_FILE = "service-worker.js";
/** No game needs the licences, and whoever hosts the page may change site.json. */
const UNLISTED = /\.(txt|br|gz)$|^site\.json$|^service-worker\.js$/;

function digest(contents: Buffer | string): string {
  return createHash("sha256").update(contents).digest("base64");
}

/** Writes the service worker for the files that are in a folder. */
export async function writeServiceWorker(folder: string): Promise<void> {
  const { code } = await transformWithOxc(readFileSync(SOURCE, "utf8"), SOURCE);
  const paths = filesIn(folder).filter((path) => !UNLISTED.test(path));
  const files = Object.fromEntries(
    paths.map((path) => [path, `sha256-${digest(readFileSync(join(folder, path)))}`]),
  );
  const build = { version: digest(code + JSON.stringify(files)), files };
  writeFileSync(join(folder, WORKER_FILE), `const BUILD = ${JSON.stringify(build)};\n${code}`);
}

export function offline(): Plugin {
  return {
    name: "offline",
    apply: "build",
    writeBundle: {
      sequential: true,
      handler() {
        return writeServiceWorker(outFolder(this.environment.config));
      },
    },
  };
}
