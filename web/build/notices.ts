// Gathers the licences of all that the page contains.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;

/** Something that the page contains. */
interface Part {
  name: string;
  /** The name of its licence. */
  licence: string;
  /** The texts that come with it. */
  texts: string[];
}

function textsIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name));
  return files.map((file) => readFileSync(join(folder, file.name), "utf8"));
}

function ownParts(): Part[] {
  const wordList = readFileSync(join(ROOT, "client/games/src/hangman/english.LICENSE"), "utf8");
  return [
    { name: "Fogbound", licence: "MIT OR Apache-2.0", texts: textsIn(ROOT) },
    { name: "Hangman's word list", licence: "its own notices", texts: [wordList] },
  ];
}

function npmPackages(): Part[] {
  const lock = JSON.parse(readFileSync(join(ROOT, "web/package-lock.json"), "utf8"));
  const all = Object.entries<{ dev?: boolean; version: string; license: string }>(lock.packages);
  return all
    .filter(([path, { dev }]) => path !== "" && !dev)
    .map(([path, { version, license }]) => ({
      name: `${path.split("node_modules/").at(-1)} ${version}`,
      licence: license,
      texts: textsIn(join(ROOT, "web", path)),
    }));
}

/** The engine's crates from a registry. Building the engine has put their sources in cargo's home. */
function crates(): Part[] {
  const selection = ["--locked", "--package=fogbound-web", "--edges=normal,no-proc-macro"];
  const form = ["--target=wasm32-unknown-unknown", "--prefix=none", "--format={p}|{l}|"];
  const tree = execFileSync("cargo", ["tree", ...selection, ...form], { cwd: ROOT }).toString();
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const registries = readdirSync(sources).map((registry) => join(sources, registry));

  const parts = new Map<string, Part>();
  // A crate of this checkout has its path after its version, so it does not match.
  for (const [, crate, version, licence = ""] of tree.matchAll(/^(\S+) v(\S+)\|(.*)\|/gm)) {
    const name = `${crate} ${version}`;
    const folder = registries.map((path) => join(path, `${crate}-${version}`)).find(existsSync);
    parts.set(name, { name, licence, texts: folder ? textsIn(folder) : [] });
  }
  return [...parts.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** Lists every part with its licence, and then gives each distinct text once. */
export function notices(): string {
  const parts = [...ownParts(), ...npmPackages(), ...crates()];
  const sections = new Map<string, { text: string; names: Set<string> }>();
  for (const { name, texts } of parts) {
    for (const text of texts) {
      const words = text.trim().replace(/\s+/g, " ");
      const section = sections.get(words) ?? { text, names: new Set() };
      section.names.add(name);
      sections.set(words, section);
    }
  }
  const list = parts.map(({ name, licence }) => `${name}: ${licence}`);
  const bodies = [...sections.values()].map(
    ({ text, names }) => `${"=".repeat(80)}\n${[...names].join(", ")}\n\n${text.trimEnd()}\n`,
  );
  return ["This page is made of these parts.\n", `${list.join("\n")}\n`, ...bodies].join("\n");
}
