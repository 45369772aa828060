export * as groth16 from "./groth16.js";
export { Prover, type ProverOptions } from "./prover.js";
export type * from "./types.js";
