// Runs one task and prints its result. Usage: node in-node.js TASK FILE...

import { readFileSync } from "node:fs";

const [task, ...paths] = process.argv.slice(2);
const tasks = await import("./tasks.js");
const library = await import(task.startsWith("snarkjs") ? "snarkjs" : "../dist/index.js");
const files = paths.map((path) => new Uint8Array(readFileSync(path)));
const result = await tasks[task](library, ...files);
// snarkjs's threads would keep the process alive.
process.stdout.write(JSON.stringify(result), () => process.exit());
