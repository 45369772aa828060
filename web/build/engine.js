// Compiles the engine, and writes its JavaScript and its types into src/engine.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { declarations } from "./types.js";

const root = resolve(import.meta.dirname, "../..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const compiled = join(target, "wasm/wasm32-unknown-unknown/web/fogbound_web.wasm");
const generated = join(root, "web/src/engine/generated");
const types = join(root, "web/src/engine/types.ts");

/**
 * Runs a program in the checkout. If it fails, it has said why, and the build ends.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
function run(program, args, env = {}) {
  const options = { cwd: root, env: { ...process.env, ...env } };
  const { error, status } = spawnSync(program, args, { ...options, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

const flags = [
  "-Ctarget-feature=+simd128",
  // The messages of panics would otherwise name the builder's folders.
  `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
];
// The journal uses none of these parts of SQLite.
const unused = ["FTS5", "RTREE", "SESSION", "DBSTAT_VTAB", "MATH_FUNCTIONS", "API_ARMOR"];
const sqliteFlags = [...unused.map((part) => `-USQLITE_ENABLE_${part}`), "-DSQLITE_OMIT_JSON"];
run("scripts/wasm-cargo", ["build", "--locked", "--profile=web", "--package=fogbound-web"], {
  CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  SQLITE_WASM_RS_FLAGS: sqliteFlags.join(" "),
});

if (!existsSync(types) || statSync(types).mtimeMs < statSync(compiled).mtimeMs) {
  const bindgen = ["--locked", "--quiet", "--profile=bindgen", "--package=web-bindgen"];
  run("cargo", ["run", ...bindgen, `--target-dir=${target}/bindgen`, "--", compiled, generated]);
  const engine = await import(pathToFileURL(join(generated, "engine.js")).href);
  engine.initSync({ module: readFileSync(join(generated, "engine_bg.wasm")) });
  writeFileSync(types, await declarations(JSON.parse(engine.schemas())));
}
