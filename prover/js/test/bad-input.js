// Each bad input gets an error that names its cause, and leaves the prover as it was.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as snarkjs from "snarkjs";
import { chain, groth16, judge, Prover, path, product } from "./project.js";

const zkey = readFileSync(chain.zkey);
const wtns = readFileSync(chain.wtns);

function flipped(file, at, bits = 1) {
  const copy = Uint8Array.from(file);
  copy[at] ^= bits;
  return copy;
}

test("a bad key is refused with its cause", async () => {
  await snarkjs.plonk.setup(product.r1cs, path("2.ptau"), path("plonk.zkey"));
  for (const [key, cause] of [
    [wtns, /cannot read the key: this is not a \.zkey file/],
    [new Uint8Array(), /not a \.zkey file/],
    [zkey.subarray(0, 5000), /cut short/],
    [path("plonk.zkey"), /PLONK/],
    [path("none.zkey"), /cannot read the key: .*none\.zkey/],
    [undefined, /cannot read the key: it must be a path/],
    [{ type: "mem" }, /it must be a path/],
  ]) {
    await assert.rejects(groth16.prove(key, wtns), cause);
  }
  await assert.rejects(Prover.load(zkey, { tableMemory: -1 }), /tableMemory/);
  assert.ok(await judge(await groth16.prove(zkey, wtns)));
});

test("a prover outlives bad witnesses, inputs and circuits", async () => {
  const prover = await Prover.load(zkey);
  const withInput = (change) => () => prover.fullProve({ ...chain.input, ...change }, chain.wasm);
  for (const [call, cause] of [
    [() => prover.prove(zkey), /cannot read the witness: this is not a \.wtns file/],
    [() => prover.prove(wtns.subarray(0, -1)), /cut short/],
    [() => prover.prove(product.wtns), /has 4 values, but the circuit has \d+/],
    [() => prover.prove(flipped(wtns, wtns.length - 32)), /does not satisfy the circuit/],
    [() => prover.prove(new Uint8Array(1e8)), /it has 100000000 bytes, and the limit is/],
    [withInput({ small: 100 }), /refuses this input: .*Assert Failed/],
    [withInput({ step: [1, 2, 3] }), /Not enough values for input signal step/],
    [withInput({ secrte: 1 }), /secrte/],
    [withInput({ secret: "ten" }), /ten/],
    [withInput({ secret: 2 ** 53 + 2 }), /"secret".*string or a BigInt/],
    [withInput({ secret: undefined }), /undefined/],
    [() => prover.fullProve(null, chain.wasm), /must be an object/],
    [() => prover.fullProve(chain.input, chain.zkey), /not a \.wasm from circom/],
    [() => prover.fullProve(product.input, product.wasm), /has 4 values/],
  ]) {
    await assert.rejects(call, cause);
    assert.ok(await judge(await prover.fullProve(chain.input, chain.wasm)));
  }
});

test("verify throws for an argument of the wrong kind", async () => {
  const { proof, publicSignals } = chain.theirs;
  const nested = JSON.parse(`${"[".repeat(500)}${"]".repeat(500)}`);
  for (const [args, cause] of [
    [[chain.key, proof, publicSignals], /cannot read the public signals/],
    [[chain.key, publicSignals, undefined], /cannot read the proof: it has no "pi_a"/],
    [[chain.key, nested, proof], /recursion limit/],
    [[chain.key, ["1".repeat(2e7)], proof], /the limit is/],
    [[proof, publicSignals, proof], /cannot read the verification key/],
    [[{ ...chain.key, curve: "bls12381" }, publicSignals, proof], /not BN254/],
  ]) {
    await assert.rejects(groth16.verify(...args), cause);
  }
});

test("a damaged key never stops the module, and never gives a false proof", async () => {
  let seed = 1;
  const next = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let refused = 0;
  for (let round = 0; round < 150; round++) {
    const damaged = flipped(zkey, next(round % 2 ? zkey.length : 1000), 1 << next(8));
    const result = await groth16.prove(damaged, wtns).catch((error) => error);
    if (result instanceof Error) {
      assert.match(result.message, /^cannot read the key|^the witness does not satisfy/);
      refused++;
    } else {
      assert.ok(await judge(result));
    }
  }
  assert.ok(refused > 100, `only ${refused} were refused`);
});
