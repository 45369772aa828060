import { Circuit, type Witness } from "./circuit.js";
import { Instance } from "./instance.js";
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

/** The settings of a {@link Prover}. */
export interface ProverOptions {
  /** The most bytes that its tables may take. The default is 256 MB, and zero builds none. */
  tableMemory?: number;
}

/**
 * Makes and checks proofs with one key, on the calling thread.
 *
 * After its first proof it builds tables, in short slices between the thread's other tasks. No proof
 * waits for them, and those that find them ready are faster.
 */
export class Prover {
  readonly #instance: Instance;
  #circuit: Circuit | undefined;
  #hasBegunTables = false;

  private constructor(instance: Instance) {
    this.#instance = instance;
  }

  /** Reads a `.zkey`. */
  static async load(zkey: Source, options: ProverOptions = {}): Promise<Prover> {
    const { tableMemory = 256e6 } = options;
    if (typeof tableMemory !== "number" || !(tableMemory >= 0)) {
      throw new RangeError(`tableMemory must be a number of bytes, and is ${String(tableMemory)}`);
    }
    const [instance, bytes] = await Promise.all([Instance.create(), bytesOf(zkey, "the key")]);
    instance.call("load", [bytes], tableMemory);
    return new Prover(instance);
  }

  /** Proves a `.wtns` witness. It throws if the witness does not satisfy the circuit. */
  async prove(wtns: Source): Promise<ProofResult> {
    return this.proveWitness({ bytes: await bytesOf(wtns, "the witness"), onlyValues: false });
  }

  /**
   * Computes the witness of `input` with the circuit's `.wasm`, and proves it. The circuit stays
   * loaded for as long as the same `wasm` and `options` are given.
   */
  async fullProve(
    input: CircuitSignals,
    wasm: Source,
    options?: WitnessOptions,
  ): Promise<ProofResult> {
    if (!this.#circuit || this.#circuit.wasm !== wasm || this.#circuit.options !== options) {
      this.#circuit = new Circuit(wasm, options);
    }
    return this.proveWitness(await this.#circuit.witness(input));
  }

  /** Tells whether a proof is valid under this key. */
  async verify(
    publicSignals: readonly (string | number | bigint)[],
    proof: Groth16Proof,
    logger?: Logger,
  ): Promise<boolean> {
    return verdict(this.#instance, "verify", [publicSignals, proof], logger);
  }

  /** The contents of this key's `verification_key.json`. */
  verificationKey(): VerificationKey {
    return this.#instance.call("verification_key");
  }

  /** Builds the tables now, still in slices, and resolves when they are whole. */
  async warmUp(): Promise<void> {
    this.#hasBegunTables = true;
    while (this.#instance.call<boolean>("warm_up_slice")) {
      await new Promise((resume) => setTimeout(resume));
    }
  }

  /** Gives back the memory of the key and its tables. The prover cannot be used afterwards. */
  free(): void {
    this.#instance.close("this prover has been freed");
    this.#circuit = undefined;
  }

  /** @internal */
  proveWitness({ bytes, onlyValues }: Witness): ProofResult {
    const { proof, publicSignals } = this.#instance.call<ProofResult>(
      "prove",
      [bytes],
      Number(onlyValues),
    );
    if (!this.#hasBegunTables) buildWhenIdle(this.#instance);
    this.#hasBegunTables = true;
    // A program may rely on the order of the members, which is snarkjs's here.
    const { pi_a, pi_b, pi_c, protocol, curve } = proof;
    return { proof: { pi_a, pi_b, pi_c, protocol, curve }, publicSignals };
  }
}

/** Builds the tables, one slice to a task. That never keeps Node running. */
function buildWhenIdle(instance: Instance): void {
  const timer = setTimeout(() => {
    if (instance.isOpen && instance.call<boolean>("warm_up_slice")) buildWhenIdle(instance);
  });
  timer.unref?.();
}
