// Fills dist/ with the WebAssembly, the JavaScript, its types and the licences.

import { execSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildWasm, here, root } from "./cargo.js";

const dist = join(here, "dist");

/** @param {string} command */
function run(command) {
  // Standard output is for the name of the tarball.
  execSync(command, { cwd: here, stdio: ["ignore", process.stderr, "inherit"] });
}

if (!existsSync(join(here, "node_modules"))) {
  run("npm ci --ignore-scripts --include=dev --no-dry-run");
}
const built = buildWasm(["--lib"]);

rmSync(dist, { recursive: true, force: true });
run("npx tsc --emitDeclarationOnly");
const { build } = await import("rolldown");
await build({
  cwd: here,
  input: "lib/index.ts",
  resolve: { alias: { ffjavascript: join(here, "lib/numbers.ts") } },
  output: {
    dir: dist,
    format: "esm",
    chunkFileNames: (chunk) => (chunk.isDynamicEntry ? "circom-runtime.js" : "[name].js"),
  },
});

copyFileSync(join(built, "fogbound_prover_js.wasm"), join(dist, "prover.wasm"));
copyFileSync(join(here, "NOTICE"), join(dist, "NOTICE"));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(root, licence), join(dist, licence));
}
