// Calls the WebAssembly module. `src/host.rs` is the other side.

import { bytesOf, messageOf } from "./source.js";

type Export =
  "load" | "prove" | "warm_up_slice" | "verification_key" | "verify" | "verify_with_key";

type Exports = Record<Export, (option: number) => void> & { memory: WebAssembly.Memory };

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles the module once. After a failure, such as a lost connection, it tries anew. */
function compile(): Promise<WebAssembly.Module> {
  const url = new URL("./prover.wasm", import.meta.url);
  compiled ??= bytesOf(url, "it")
    .then((bytes) => WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>))
    .catch((cause: unknown) => {
      compiled = undefined;
      throw new Error(`cannot load the prover from ${url}: ${messageOf(cause)}`, { cause });
    });
  return compiled;
}

/** An instance of the module, with a memory of its own. */
export class Instance {
  #exports: Exports | undefined;
  #arguments: Uint8Array[] = [];
  #answer: { value?: unknown; error?: string } = {};
  #whyClosed = "";

  static async create(): Promise<Instance> {
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(await compile(), { host: instance.#host() });
    instance.#exports = exports as Exports;
    return instance;
  }

  /** Whether calls can still be made. */
  get isOpen(): boolean {
    return this.#exports !== undefined;
  }

  /** Calls an export with some bytes and a number, and gives its answer or throws its error. */
  call<T>(name: Export, bytes: Uint8Array[] = [], option = 0): T {
    if (!this.#exports) throw new Error(this.#whyClosed);
    this.#arguments = bytes;
    this.#answer = {};
    try {
      this.#exports[name](option);
    } catch (cause) {
      // Rust reports a panic before it traps. It traps without a word only when memory runs out.
      const trap = cause instanceof WebAssembly.RuntimeError ? "it ran out of memory" : undefined;
      this.close(`the prover has stopped: ${this.#answer.error ?? trap ?? messageOf(cause)}`);
      throw new Error(this.#whyClosed, { cause });
    } finally {
      this.#arguments = [];
    }
    if (this.#answer.error !== undefined) throw new Error(this.#answer.error);
    return this.#answer.value as T;
  }

  /** Lets go of the memory. Later calls throw `why`. */
  close(why: string): void {
    this.#exports = undefined;
    this.#whyClosed = why;
  }

  #host(): WebAssembly.ModuleImports {
    // Addresses past 2 GB arrive as negative numbers.
    const view = (start: number, length: number): Uint8Array<ArrayBuffer> =>
      new Uint8Array((this.#exports as Exports).memory.buffer, start >>> 0, length >>> 0);
    const argument = (at: number): Uint8Array => this.#arguments[at] as Uint8Array;
    return {
      argument_length: (at: number): number => argument(at).length,
      copy_argument: (at: number, offset: number, start: number, length: number): void => {
        const target = view(start, length);
        target.set(argument(at).subarray(offset, offset + target.length));
      },
      fill_with_randomness: (start: number, length: number): void => {
        crypto.getRandomValues(view(start, length));
      },
      take_answer: (start: number, length: number): void => {
        this.#answer = JSON.parse(new TextDecoder().decode(view(start, length)));
      },
    };
  }
}
