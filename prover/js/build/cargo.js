// Compiles this folder's Rust to WebAssembly.

import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

/** The package's folder. */
export const here = resolve(import.meta.dirname, "..");
/** The checkout. */
export const root = resolve(here, "../..");

const TARGET = "wasm32-unknown-unknown";

/**
 * Builds with these further arguments of cargo, and gives the folder of the results.
 * @param {string[]} what
 * @returns {string}
 */
export function buildWasm(what) {
  const folder = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "wasm");
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const flags = [
    "-Ctarget-feature=+simd128",
    "--cfg=own_randomness",
    // The messages of panics would otherwise name the builder's folders.
    `--remap-path-prefix=${cargoHome}=cargo`,
  ];
  // This overrides RUSTFLAGS, with which the module would lack its source of randomness.
  const CARGO_ENCODED_RUSTFLAGS = flags.join("\x1f");
  // scripts/install-tools puts a compiler there if rustup cannot add the target.
  const PATH = [join(root, ".tools/wasm-rust/bin"), process.env.PATH].join(delimiter);
  const options = ["--locked", "--profile=npm", `--target=${TARGET}`, `--target-dir=${folder}`];
  execFileSync("cargo", ["build", ...options, ...what], {
    cwd: here,
    env: { ...process.env, PATH, CARGO_ENCODED_RUSTFLAGS },
    stdio: ["ignore", process.stderr, "inherit"],
  });
  return join(folder, TARGET, "npm");
}
