// A project outside the checkout that has installed the package from its tarball, with circuits
// from circom and keys from snarkjs.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import * as snarkjs from "snarkjs";
import { here } from "../build/cargo.js";

export const project = mkdtempSync(join(tmpdir(), "fogbound-prover-"));
process.on("exit", () => rmSync(project, { recursive: true }));
// snarkjs's threads would keep the process alive.
after(() => globalThis.curve_bn128.terminate());

export const path = (name) => join(project, name);
export const tool = (name) => join(here, "node_modules", name);

export function write(name, contents) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), contents);
}

export function run(program, args, cwd = project) {
  return execFileSync(program, args, { cwd, encoding: "utf8", timeout: 1_200_000 });
}

const tarball = run("npm", ["pack", "--silent", "--pack-destination", project], here).trim();
write("package.json", JSON.stringify({ type: "module", private: true }));
run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
write("entry.js", 'export * from "fogbound-prover";');
export const { groth16, Prover } = await import(pathToFileURL(path("entry.js")));

for (const name of ["chain.circom", "product.circom"]) {
  copyFileSync(join(here, "test", name), path(name));
}
run("node", [tool("circom2/cli.js"), "chain.circom", "--r1cs", "--wasm"]);
run("node", [tool("circom/cli.js"), "product.circom", "--r1cs", "--wasm"]);
copyFileSync(path("chain_js/chain.wasm"), path("chain.wasm"));

const curve = await snarkjs.curves.getCurveFromName("bn128");
await snarkjs.powersOfTau.newAccumulator(curve, 8, path("0.ptau"));
await snarkjs.powersOfTau.contribute(path("0.ptau"), path("1.ptau"), "test", "entropy");
await snarkjs.powersOfTau.preparePhase2(path("1.ptau"), path("2.ptau"));

async function circuit(name, input) {
  const [r1cs, wasm, zkey, wtns] = ["r1cs", "wasm", "zkey", "wtns"].map((ending) =>
    path(`${name}.${ending}`),
  );
  await snarkjs.zKey.newZKey(r1cs, path("2.ptau"), path("new.zkey"));
  await snarkjs.zKey.contribute(path("new.zkey"), zkey, "test", "entropy");
  await snarkjs.wtns.calculate(input, wasm, wtns);
  const key = await snarkjs.zKey.exportVerificationKey(zkey);
  return { input, r1cs, wasm, zkey, wtns, key, theirs: await snarkjs.groth16.prove(zkey, wtns) };
}

const step = [
  [1, "2"],
  ["0x03", -4],
];
export const chain = await circuit("chain", { secret: "12345", step, small: 3, limit: 100 });
export const product = await circuit("product", { factors: [-3, 2n ** 200n] });

/** Whether snarkjs takes a proof. */
export function judge({ proof, publicSignals }, key = chain.key) {
  return snarkjs.groth16.verify(key, publicSignals, proof);
}
