// snarkjs's functions, with its arguments and its results.

import { Circuit, type Witness } from "./circuit.js";
import { Instance } from "./instance.js";
import { Prover } from "./prover.js";
import { bytesOf } from "./source.js";
import type {
  CircuitSignals,
  Groth16Proof,
  Logger,
  ProofResult,
  Source,
  VerificationKey,
  WitnessOptions,
} from "./types.js";
import { verdict } from "./verdict.js";

/** Proves a `.wtns` witness. For several proofs with one key, a {@link Prover} is faster. */
export async function prove(
  zkey: Source,
  wtns: Source,
  _logger?: unknown,
  _options?: unknown,
): Promise<ProofResult> {
  const witness = bytesOf(wtns, "the witness").then((bytes) => ({ bytes, onlyValues: false }));
  return proveOnce(zkey, witness);
}

/** Computes the witness of `input` with the circuit's `.wasm`, and proves it. */
export async function fullProve(
  input: CircuitSignals,
  wasm: Source,
  zkey: Source,
  _logger?: unknown,
  witnessOptions?: WitnessOptions,
  _options?: unknown,
): Promise<ProofResult> {
  return proveOnce(zkey, new Circuit(wasm, witnessOptions).witness(input));
}

/** Tells whether a proof is valid. It throws only if an argument is not of its kind at all. */
export async function verify(
  key: VerificationKey,
  publicSignals: readonly (string | number | bigint)[],
  proof: Groth16Proof,
  logger?: Logger,
): Promise<boolean> {
  return verdict(await Instance.create(), "verify_with_key", [publicSignals, proof, key], logger);
}

async function proveOnce(zkey: Source, pending: Promise<Witness>): Promise<ProofResult> {
  const [prover, witness] = await Promise.all([Prover.load(zkey, { tableMemory: 0 }), pending]);
  try {
    return prover.proveWitness(witness);
  } finally {
    prover.free();
  }
}
