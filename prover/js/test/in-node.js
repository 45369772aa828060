// The package in Node, with snarkjs as the judge.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import * as snarkjs from "snarkjs";
import { chain, groth16, judge, Prover, path, product, run, tool, write } from "./project.js";

/** The form of a result, with each number taken out. */
const outline = (result) => JSON.stringify(result).replace(/"\d{2,}"/g, "n");

test("prove takes each kind of file, and gives snarkjs's results", async () => {
  const bytes = (name) => new Uint8Array(readFileSync(name));
  const kinds = [
    (name) => name,
    pathToFileURL,
    readFileSync,
    bytes,
    (name) => bytes(name).buffer,
    (name) => new Uint8Array([0, ...bytes(name), 0]).subarray(1, -1),
    (name) => new Blob([bytes(name)]),
    (name) => ({ type: "file", fileName: name }),
    (name) => ({ type: "mem", data: bytes(name) }),
    (name) => ({ type: "bigMem", data: [bytes(name).slice(0, 99), bytes(name).slice(99)] }),
  ];
  const seen = new Set();
  for (const kind of kinds) {
    const ours = await groth16.prove(kind(chain.zkey), kind(chain.wtns));
    assert.deepEqual(ours.publicSignals, chain.theirs.publicSignals);
    assert.equal(outline(ours), outline(chain.theirs));
    assert.ok(await judge(ours));
    seen.add(ours.proof.pi_a[0]);
  }
  assert.equal(seen.size, kinds.length, "each proof has its own blinding");
});

test("fullProve gives snarkjs's signals, for circom 2 and for circom 1", async () => {
  const edges = [0, -1, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), -(2 ** 31) - 1, "0xff", 2n ** 256n];
  const cases = edges.flatMap((edge) => [
    [chain, { ...chain.input, secret: edge }],
    [product, { factors: [edge, "7"] }],
  ]);
  for (const [{ wasm, zkey, key }, input] of cases) {
    const ours = await groth16.fullProve(input, wasm, zkey);
    const theirs = await snarkjs.groth16.fullProve(input, wasm, zkey);
    assert.deepEqual(ours.publicSignals, theirs.publicSignals);
    assert.ok(await judge(ours, key));
  }
});

test("a witness that snarkjs left in memory is proved", async () => {
  const wtns = { type: "mem" };
  await snarkjs.wtns.calculate(chain.input, chain.wasm, wtns);
  assert.ok(await judge(await groth16.prove(chain.zkey, wtns)));
});

test("verify agrees with snarkjs on a true proof and on a cheater's", async () => {
  const { proof, publicSignals } = chain.theirs;
  const [end, limit] = publicSignals;
  const { r } = globalThis.curve_bn128;
  const inBigInts = (part) => (Array.isArray(part) ? part.map(inBigInts) : BigInt(part));
  const cases = [
    [true, publicSignals, proof],
    [true, inBigInts(publicSignals), { ...proof, pi_b: inBigInts(proof.pi_b) }],
    [false, [end, "101"], proof],
    [false, [limit, end], proof],
    [false, [end], proof],
    // This signal is the same modulo r, so a nullifier could be spent twice.
    [false, [end, `${BigInt(limit) + r}`], proof],
    [false, publicSignals, { ...proof, pi_a: proof.pi_c, pi_c: proof.pi_a }],
    [false, publicSignals, { ...proof, pi_a: [proof.pi_a[0], "5", "1"] }],
    [false, publicSignals, { ...proof, pi_a: ["0", "1", "0"], pi_c: ["0", "1", "0"] }],
    [false, publicSignals, product.theirs.proof],
  ];
  const prover = await Prover.load(chain.zkey);
  for (const [isValid, signals, tried] of cases) {
    const lines = [];
    const logger = { info: () => lines.push("info"), error: () => lines.push("error") };
    assert.equal(await snarkjs.groth16.verify(chain.key, signals, tried), isValid);
    assert.equal(await groth16.verify(chain.key, signals, tried, logger), isValid);
    assert.equal(await prover.verify(signals, tried), isValid);
    assert.deepEqual(lines, [isValid ? "info" : "error"]);
  }
});

test("a Prover proves before, between and after the slices of its tables", async () => {
  const prover = await Prover.load(chain.zkey);
  assert.deepEqual(prover.verificationKey(), chain.key);
  const results = [await prover.prove(chain.wtns)];
  let isWarm = false;
  const warming = prover.warmUp().then(() => {
    isWarm = true;
  });
  results.push(await prover.prove(readFileSync(chain.wtns)));
  assert.ok(!isWarm, "no proof waits for the tables");
  await warming;
  results.push(await prover.prove(chain.wtns));
  for (const result of results) assert.ok(await judge(result));

  prover.free();
  await assert.rejects(prover.prove(chain.wtns), /this prover has been freed/);
});

test("proofs that are asked for at once each get their own witness", async () => {
  const prover = await Prover.load(chain.zkey);
  const input = { ...chain.input };
  const limits = ["4", "5", "6", "7"];
  const pending = limits.map((limit) =>
    prover.fullProve(Object.assign(input, { limit }), chain.wasm),
  );
  const results = await Promise.all(pending);
  const proved = results.map(({ publicSignals }) => publicSignals[1]);
  assert.deepEqual(proved, limits);
});

test("a script ends by itself, and a worker thread can prove", () => {
  const script = `
    import { isMainThread, Worker } from "node:worker_threads";
    import { Prover } from "fogbound-prover";
    const prover = await Prover.load("chain.zkey");
    console.log((await prover.prove("chain.wtns")).publicSignals[1]);
    if (isMainThread) new Worker(new URL(import.meta.url));`;
  write("script.js", script);
  assert.equal(run("node", ["script.js"]), "100\n100\n");
});

test("the types describe a program's calls, and refuse a wrong one", () => {
  const program = `
    import { groth16, Prover, type Groth16Proof } from "fogbound-prover";
    const { proof, publicSignals } = await groth16.fullProve({ a: [1n, "2"] }, "a.wasm", "a.zkey");
    const prover: Prover = await Prover.load(new Uint8Array(), { tableMemory: 0 });
    const copy: Groth16Proof = proof;
    export const isValid: boolean = await groth16.verify(prover.verificationKey(), publicSignals, copy, console);
    // @ts-expect-error
    await prover.verify(proof, publicSignals);`;
  write("program.ts", program);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(tool(".bin/tsc"), [...options, "program.ts"]), "");
});

test("the module takes less than 300 kB with gzip", () => {
  const wasm = readFileSync(path("node_modules/fogbound-prover/dist/prover.wasm"));
  assert.ok(gzipSync(wasm).length < 300_000, `${gzipSync(wasm).length} bytes`);
});
