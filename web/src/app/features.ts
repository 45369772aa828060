// Names what this browser lacks.

const WASM_HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** A type section with one function type, which takes a 128-bit vector and gives nothing. */
const VECTOR_TYPE = [1, 5, 1, 0x60, 1, 0x7b, 0];

function hasModuleWorkers(): boolean {
  let hasAskedForType = false;
  const options = {
    get type(): never {
      hasAskedForType = true;
      throw new Error("no worker is wanted");
    },
  };
  try {
    new Worker("", options);
  } catch {
    // A browser that knows module workers reads the option, which throws before anything starts.
  }
  return hasAskedForType;
}

/** What is missing for any game at all. */
export function missingForEngine(): string[] {
  const missing: string[] = [];
  if (!isSecureContext) missing.push("A secure address, which starts with https://");
  if (typeof WebAssembly !== "object") missing.push("WebAssembly");
  else if (!WebAssembly.validate(new Uint8Array([...WASM_HEADER, ...VECTOR_TYPE]))) {
    missing.push("WebAssembly with SIMD");
  }
  if (!hasModuleWorkers()) missing.push("Module workers");
  return missing;
}

/** What is missing for matches to be saved. */
export function missingForStorage(): string[] {
  const missing: string[] = [];
  if (!navigator.locks) missing.push("Web Locks");
  if (!navigator.storage?.getDirectory) missing.push("a private file system (OPFS)");
  return missing;
}
