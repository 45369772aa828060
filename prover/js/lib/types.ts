/**
 * A file. A string is a path in Node, and a URL in a browser. The objects with a `type` are
 * snarkjs's own forms.
 */
export type Source =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Blob
  | { type: string; data?: Uint8Array | Uint8Array[]; fileName?: string };

/** A proof, as snarkjs writes it into `proof.json`. */
export interface Groth16Proof {
  pi_a: string[];
  pi_b: string[][];
  pi_c: string[];
  protocol: string;
  curve: string;
}

/** A whole number in decimal. */
export type NumericString = `${number}` | string;

/** The circuit's outputs, and then its public inputs. */
export type PublicSignals = NumericString[];

/** What proving gives. */
export interface ProofResult {
  proof: Groth16Proof;
  publicSignals: PublicSignals;
}

/** The value of an input signal, or of an array of them. */
export type SignalValueType = NumericString | number | bigint | boolean | SignalValueType[];

/** A circuit's inputs, by name. */
export type CircuitSignals = Record<string, SignalValueType>;

/** A key that checks proofs, as snarkjs writes it into `verification_key.json`. */
export interface VerificationKey {
  protocol: string;
  curve: string;
  nPublic: number;
  vk_alpha_1: string[];
  vk_beta_2: string[][];
  vk_gamma_2: string[][];
  vk_delta_2: string[][];
  vk_alphabeta_12?: string[][][];
  IC: string[][];
}

/** Gets told whether a proof is valid, and if not, why. `console` is one. */
export interface Logger {
  info(message: string): void;
  error(message: string): void;
}

/** Options that go to circom's runtime as they are, such as `memorySize` and `sanityCheck`. */
export type WitnessOptions = Record<string, unknown>;
