// What the benchmark times. Each task runs in a fresh process or page, and takes its files as bytes.

/**
 * Gives the milliseconds of one call.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<number>}
 */
async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/**
 * Gives the median time of as many calls as fill about a second, and at least three.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<number>}
 */
async function median(work) {
  const times = [];
  const started = performance.now();
  while (times.length < 3 || performance.now() - started < 1000) times.push(await time(work));
  return times.sort((a, b) => a - b)[times.length >> 1];
}

/** Our first proof counts compiling the module and reading the key. */
export async function fogbound({ Prover, groth16 }, zkey, wtns) {
  let prover;
  let result;
  const first = await time(async () => {
    prover = await Prover.load(zkey);
    result = await prover.prove(wtns);
  });
  const tables = await time(() => prover.warmUp());
  const later = await median(() => prover.prove(wtns));
  const once = await median(() => groth16.prove(zkey, wtns));
  const key = prover.verificationKey();
  const verify = await median(() => groth16.verify(key, result.publicSignals, result.proof));
  return { first, tables, later, once, verify };
}

/** With `singleThread` snarkjs would build its curve for each proof, so here it keeps the first. */
export async function snarkjs({ curves, groth16, zKey }, zkey, wtns, singleThread = true) {
  let result;
  const first = await time(async () => {
    globalThis.curve_bn128 = await curves.getCurveFromName("bn128", { singleThread });
    result = await groth16.prove(zkey, wtns);
  });
  const later = await median(() => groth16.prove(zkey, wtns));
  const key = await zKey.exportVerificationKey(zkey);
  const verify = await median(() => groth16.verify(key, result.publicSignals, result.proof));
  return { first, later, verify };
}

export function snarkjsWithThreads(library, zkey, wtns) {
  return snarkjs(library, zkey, wtns, false);
}

/** Calls an export of `games.rs`, and gives the times and files that it hands over, by name. */
export async function games(_, wasm, name = "time_battleship") {
  const results = {};
  const view = (start, length) => new Uint8Array(instance.exports.memory.buffer, start, length);
  const text = (start, length) => new TextDecoder().decode(view(start, length));
  const bench = {
    now: () => performance.now(),
    fill_with_randomness: (start, length) => crypto.getRandomValues(view(start, length)),
    take_time: (start, length, milliseconds) => {
      results[text(start, length)] = milliseconds;
    },
    take_file: (start, length, fileStart, fileLength) => {
      results[text(start, length)] = view(fileStart, fileLength).slice();
    },
  };
  const { instance } = await WebAssembly.instantiate(wasm, { bench });
  instance.exports[name]();
  return results;
}
