// Computes witnesses with circom's own runtime, which is loaded when it is first needed.

import type { WitnessCalculator } from "circom_runtime";
import { bytesOf, messageOf } from "./source.js";
import type { CircuitSignals, Source, WitnessOptions } from "./types.js";

/** A witness: a `.wtns` file, or only its values if the circuit is from circom 1. */
export interface Witness {
  bytes: Uint8Array;
  onlyValues: boolean;
}

/** The `.wasm` that circom made of a circuit. */
export class Circuit {
  #calculator: Promise<WitnessCalculator> | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly wasm: Source,
    readonly options?: WitnessOptions,
  ) {}

  /** Computes one witness at a time, since the runtime would mix up two. */
  async witness(input: CircuitSignals): Promise<Witness> {
    if (typeof input !== "object" || input === null) {
      throw new TypeError("the input must be an object of signals by name");
    }
    // The caller may change its input while this waits.
    const signals = Object.entries(input).map(([name, value]) => [name, valuesOf(name, value)]);
    const copy = Object.fromEntries(signals);
    const witness = this.#queue.then(() => this.#compute(copy));
    this.#queue = witness.catch(() => {
      // The runtime keeps the text of an error, and would repeat it in the next.
      this.#calculator = undefined;
    });
    return witness;
  }

  async #compute(input: object): Promise<Witness> {
    this.#calculator ??= this.#load();
    const calculator = await this.#calculator;
    try {
      return calculator.circom_version() === 1
        ? { bytes: await calculator.calculateBinWitness(input), onlyValues: true }
        : { bytes: await calculator.calculateWTNSBin(input), onlyValues: false };
    } catch (cause) {
      throw new Error(`the circuit refuses this input: ${messageOf(cause).trim()}`, { cause });
    }
  }

  async #load(): Promise<WitnessCalculator> {
    const [runtime, bytes] = await Promise.all([
      import("circom_runtime"),
      bytesOf(this.wasm, "the circuit"),
    ]);
    try {
      // The runtime asks for 2 GB, which a phone may refuse. Only circom 1 uses that memory.
      const module = await WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
      const needsMemory = WebAssembly.Module.imports(module).some(({ kind }) => kind === "memory");
      const defaults = needsMemory ? {} : { memorySize: 1 };
      return await runtime.WitnessCalculatorBuilder(bytes, { ...defaults, ...this.options });
    } catch (cause) {
      throw new Error(`the circuit is not a .wasm from circom: ${messageOf(cause)}`, { cause });
    }
  }
}

/** Lists a signal's values in order. A number that JavaScript has rounded would prove something else. */
function valuesOf(name: string, signal: unknown): unknown[] {
  const values = [signal].flat(Number.POSITIVE_INFINITY as 1);
  if (values.some((value) => typeof value === "number" && !Number.isSafeInteger(value))) {
    const signalName = JSON.stringify(name);
    throw new RangeError(`the input ${signalName} is not exact: give it as a string or a BigInt`);
  }
  return values;
}
