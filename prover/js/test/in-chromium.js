// The package in a page and in a worker: with no bundler, under Vite's server, and built by Vite.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { after, test } from "node:test";
import * as vite from "vite";
import { launch, serve } from "./browser.js";
import { chain, judge, path, project, write } from "./project.js";

const browser = await launch();
after(() => browser.close());

/** Writes a site that imports the package by this specifier, and proves in its page and in a worker. */
function writeSite(folder, specifier) {
  const work = `
    import { groth16, Prover } from "${specifier}";
    export async function work(input) {
      const once = await groth16.fullProve(input, "/chain.wasm", "/chain.zkey");
      const prover = await Prover.load(new URL("/chain.zkey", location));
      await prover.warmUp();
      const warm = await prover.prove("/chain.wtns");
      const isValid = await groth16.verify(prover.verificationKey(), warm.publicSignals, warm.proof);
      const missing = await prover.prove("/none.wtns").catch((error) => error.message);
      return { once, warm, isValid, missing };
    }`;
  const worker = `
    import { work } from "./work.js";
    onmessage = ({ data }) => work(data).then(postMessage, (error) => postMessage(String(error)));`;
  const page = `
    import { work } from "./work.js";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const inWorker = (input) => new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => reject(new Error("the worker did not start"));
      worker.postMessage(input);
    });
    globalThis.proveInBoth = (input) => Promise.all([work(input), inWorker(input)]);`;
  write(`${folder}/work.js`, work);
  write(`${folder}/worker.js`, worker);
  write(`${folder}/page.js`, page);
  write(`${folder}/index.html`, '<!doctype html><script type="module" src="./page.js"></script>');
}

async function provesAt(url) {
  const page = await browser.newPage();
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(url);
  await page.waitForFunction(() => globalThis.proveInBoth);
  const reports = await page.evaluate((input) => globalThis.proveInBoth(input), chain.input);
  for (const report of reports) {
    assert.equal(report.isValid, true, JSON.stringify(report));
    assert.match(report.missing, /cannot read the witness/);
    for (const result of [report.once, report.warm]) {
      assert.deepEqual(result.publicSignals, chain.theirs.publicSignals);
      assert.ok(await judge(result));
    }
  }
  assert.deepEqual([...origins], [new URL(url).origin]);
  await page.close();
}

async function provesFrom(folder, page) {
  const server = await serve(folder);
  await provesAt(`${server.url}/${page}`).finally(server.close);
}

writeSite("plain", "../node_modules/fogbound-prover/dist/index.js");
writeSite("app", "fogbound-prover");
mkdirSync(path("app/public"));
for (const name of ["chain.wasm", "chain.zkey", "chain.wtns"]) {
  copyFileSync(path(name), path(`app/public/${name}`));
}
const settings = { root: path("app"), logLevel: "error" };

test("it proves with no bundler", () => provesFrom(project, "plain/index.html"));

test("it proves under Vite's server", async () => {
  const server = await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  await provesAt(server.resolvedUrls.local[0]).finally(() => server.close());
});

test("it proves in what Vite builds", async () => {
  await vite.build(settings);
  await provesFrom(path("app/dist"), "index.html");
});
