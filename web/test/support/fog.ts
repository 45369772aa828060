// Runs `fog` with a home of its own, in which it knows no public relay.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const PROGRAM = process.env.FOG ?? join(TARGET, "debug/fog");

/** One running `fog` command. */
export class Fog {
  /** All that it has printed, on both streams. */
  output = "";
  /** Its exit code, once it has ended. */
  readonly ended: Promise<number | null>;
  readonly #home = mkdtempSync(join(tmpdir(), "fogbound-"));
  readonly #process: ChildProcessWithoutNullStreams;

  constructor(args: string[], variables: Record<string, string> = {}) {
    if (!existsSync(PROGRAM)) throw new Error(`${PROGRAM} is missing: build it, or set FOG`);
    // This takes the place of the shipped list, so that a command without --relay reaches nothing.
    writeFileSync(join(this.#home, "relays.txt"), "wss://relay.invalid\n");
    const env = { HOME: this.#home, FOG_DATA_DIR: this.#home, NO_COLOR: "1", ...variables };
    this.#process = spawn(PROGRAM, args, { env, cwd: this.#home });
    this.ended = once(this.#process, "close").then(([code]) => code);
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.output += text;
        this.#process.emit("printed");
      });
    }
  }

  /** Waits until the output matches, and gives the match. It fails if the command ends first. */
  async printed(pattern: RegExp): Promise<string> {
    let hasEnded = false;
    for (;;) {
      const found = pattern.exec(this.output);
      if (found) return found[0];
      if (hasEnded) throw new Error(`fog ended without printing ${pattern}:\n${this.output}`);
      const more = once(this.#process, "printed").then(() => false);
      hasEnded = await Promise.race([more, this.ended.then(() => true)]);
    }
  }

  /** Types a line. */
  type(line: string): void {
    this.#process.stdin.write(`${line}\n`);
  }

  /** Ends the command if it still runs, and removes its home. */
  async stop(): Promise<void> {
    this.#process.kill("SIGKILL");
    await this.ended;
    rmSync(this.#home, { recursive: true, force: true });
  }
}
