// Times the package against snarkjs, in Node and in Chromium.
// Usage: npm run bench -- [--engine node|chromium] [KEY.zkey WITNESS.wtns]...
// Without files it takes the games' circuits.

import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildWasm, here } from "../build/cargo.js";
import { launch, serve } from "../test/browser.js";
import { games } from "./tasks.js";

const ROUNDS = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { engine: { type: "string", multiple: true, default: ["node", "chromium"] } },
});
const folder = mkdtempSync(join(tmpdir(), "fogbound-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
symlinkSync(here, join(folder, "package"));
writeFileSync(join(folder, "index.html"), "<!doctype html><title>Benchmark</title>");

/** Each engine runs a task on some files of the folder, with nothing compiled beforehand. */
const engines = {
  node(task, files) {
    const command = [join(here, "bench/in-node.js"), task, ...files];
    return JSON.parse(execFileSync(process.execPath, command, { cwd: folder }));
  },

  async chromium(task, files) {
    const [server, browser] = await Promise.all([serve(folder), launch()]);
    try {
      const page = await browser.newPage();
      await page.goto(`${server.url}/index.html`);
      await page.addScriptTag({ url: "/package/node_modules/snarkjs/build/snarkjs.min.js" });
      // The browser is busy with itself for a while after its start.
      await page.waitForTimeout(1500);
      return await page.evaluate(inPage, { task, files });
    } finally {
      await browser.close();
      server.close();
    }
  },
};

async function inPage({ task, files }) {
  const tasks = await import("/package/bench/tasks.js");
  const ours = await import("/package/dist/index.js");
  const read = async (file) => new Uint8Array(await (await fetch(file)).arrayBuffer());
  const bytes = await Promise.all(files.map(read));
  return tasks[task](task.startsWith("snarkjs") ? globalThis.snarkjs : ours, ...bytes);
}

/** Gives each task's best figures. The tasks take turns, so that a busy spell falls on all of them. */
async function measure(engine, tasks, files) {
  const best = tasks.map(() => ({}));
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [at, task] of tasks.entries()) {
      if (process.stderr.isTTY)
        process.stderr.write(`round ${round} of ${ROUNDS}: ${task}\x1b[K\r`);
      for (const [name, time] of Object.entries(await engines[engine](task, files))) {
        best[at][name] = Math.min(time, best[at][name] ?? time);
      }
    }
  }
  return best;
}

function printRow(...cells) {
  const text = (cell) => (typeof cell === "number" ? cell.toFixed(cell < 100 ? 1 : 0) : cell);
  console.log(`| ${cells.map(text).join(" | ")} |`);
}

/** Puts the keys and witnesses into the folder, and gives their names in pairs. */
async function prepareFiles() {
  if (positionals.length % 2 === 1) throw new Error("each key needs a witness after it");
  let names = positionals.map((path) => basename(path));
  for (const path of positionals) {
    copyFileSync(resolve(process.env.INIT_CWD ?? ".", path), join(folder, basename(path)));
  }
  if (positionals.length === 0) {
    const wasm = join(buildWasm(["--example=games"]), "examples/games.wasm");
    copyFileSync(wasm, join(folder, "games.wasm"));
    const files = await games(null, readFileSync(wasm), "write_files");
    names = Object.keys(files);
    for (const name of names) writeFileSync(join(folder, name), files[name]);
  }
  return names.flatMap((name, at) => (at % 2 === 0 ? [[name, names[at + 1]]] : []));
}

await import("../build/main.js");
const pairs = await prepareFiles();
const compressed = gzipSync(readFileSync(join(here, "dist/prover.wasm")), { level: 9 });
console.log(`prover.wasm has ${Math.round(compressed.length / 1000)} kB with gzip.`);

for (const engine of values.engine) {
  console.log(`\nIn ${engine}, in milliseconds. Each lead is over snarkjs on one thread.\n`);
  const peer = ["snarkjs", "With threads", "Lead"];
  printRow("Key", "First", ...peer, "Later", ...peer, "Tables", "No tables", "Verify", "snarkjs");
  printRow(...Array(13).fill("---"));
  for (const pair of pairs) {
    const tasks = ["fogbound", "snarkjs", "snarkjsWithThreads"];
    const [ours, one, all] = await measure(engine, tasks, pair);
    const compare = (step) => [ours[step], one[step], all[step], one[step] / ours[step]];
    const others = [ours.tables, ours.once, ours.verify, one.verify];
    printRow(pair[0], ...compare("first"), ...compare("later"), ...others);
  }
  if (positionals.length > 0) continue;
  console.log("\n| Battleship | Milliseconds |\n|---|---|");
  const [times] = await measure(engine, ["games"], ["games.wasm"]);
  for (const row of Object.entries(times)) printRow(...row);
}
