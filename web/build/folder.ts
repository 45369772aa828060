// The folder that a build fills.

import { readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";

interface Config {
  root: string;
  build: { outDir: string };
}

export function outFolder(config: Config): string {
  return resolve(config.root, config.build.outDir);
}

/** Whether the build is for web/dist. One for any other folder is a trial, which skips the slow steps. */
export function isRelease(config: Config): boolean {
  return outFolder(config) === resolve(config.root, "dist");
}

/** The paths of all files under a folder, as they stand in an address. */
export function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return files.map((path) => path.replaceAll(sep, "/")).sort();
}
