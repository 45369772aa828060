// Runs a chain of the test's own: anvil, on a free port of loopback.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Fog, ROOT } from "./fog.ts";

const OWN_PROGRAM = join(ROOT, ".tools/anvil");
export const CHAIN_ID = 31337;

/** One of anvil's funded accounts. */
export interface Account {
  address: string;
  key: string;
}

export class Anvil {
  /** The node's address for HTTP. */
  url = "";
  readonly #process: ChildProcess;
  readonly #addresses: string[] = [];
  readonly #keys: string[] = [];
  #taken = 0;

  private constructor(process: ChildProcess) {
    this.#process = process;
  }

  static async start(): Promise<Anvil> {
    const program = existsSync(OWN_PROGRAM) ? OWN_PROGRAM : "anvil";
    const process = spawn(program, ["--host", "127.0.0.1", "--port", "0"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const anvil = new Anvil(process);
    for await (const line of createInterface(process.stdout)) {
      const listed = /^\(\d\) (0x\w+)/.exec(line)?.[1];
      if (listed) (listed.length > 42 ? anvil.#keys : anvil.#addresses).push(listed);
      const place = /^Listening on (\S+)/.exec(line)?.[1];
      if (!place) continue;
      anvil.url = `http://${place}`;
      break;
    }
    if (!anvil.url) throw new Error("anvil has ended without listening");
    process.stdout.resume();
    return anvil;
  }

  /** The node's address for a WebSocket. */
  get socketUrl(): string {
    return this.url.replace("http", "ws");
  }

  /** Gives a funded account that nobody else in this test has. */
  newAccount(): Account {
    const [address, key] = [this.#addresses[this.#taken], this.#keys[this.#taken]];
    if (!address || !key) throw new Error("anvil has no more accounts");
    this.#taken += 1;
    return { address, key };
  }

  async call<Result = string>(method: string, ...params: unknown[]): Promise<Result> {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    const { result, error } = await response.json();
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async balance(address: string): Promise<bigint> {
    return BigInt(await this.call("eth_getBalance", address, "latest"));
  }

  async setBalance(address: string, wei: bigint): Promise<void> {
    await this.call("anvil_setBalance", address, `0x${wei.toString(16)}`);
  }

  /** Sets the base fee, and mines a block with it. */
  async setBaseFee(gwei: number): Promise<void> {
    await this.call("anvil_setNextBlockBaseFeePerGas", `0x${(gwei * 1e9).toString(16)}`);
    await this.call("evm_mine");
  }

  /** Moves the chain's clock on, and mines a block. */
  async skip(seconds: number): Promise<void> {
    await this.call("evm_increaseTime", seconds);
    await this.call("evm_mine");
  }

  /** Starts `fog` on this chain, with this account as its wallet. The caller stops it. */
  fog(account: Account, ...args: string[]): Fog {
    return new Fog(args, { ETH_RPC_URL: this.url, FOG_PRIVATE_KEY: account.key });
  }

  /** Puts these games' contracts on the chain. */
  async deploy(...games: string[]): Promise<void> {
    const fog = this.fog(this.newAccount(), "deploy", ...games, "--yes");
    const code = await fog.ended;
    await fog.stop();
    if (code !== 0) throw new Error(`fog deploy has failed:\n${fog.output}`);
  }

  async stop(): Promise<void> {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }
}
