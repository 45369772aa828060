// The test's own wallet. It announces itself by EIP-6963, speaks EIP-1193, and has anvil sign and send.

import type { BrowserContext } from "@playwright/test";
import { type Account, type Anvil, CHAIN_ID } from "./anvil.ts";
import { randomSignature } from "./signatures.ts";

export const WALLET_NAME = "Test wallet";

/** The wallet's answer, since an error's code would not survive being thrown through Playwright. */
type Reply = { result: unknown } | { error: { code: number; message: string } };

interface Request {
  method: string;
  // biome-ignore lint/suspicious/noExplicitAny: each method has parameters of its own.
  params?: any[];
}

class Refusal extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** Runs in the page. */
function announce(info: { name: string; rdns: string }): void {
  const { askTestWallet } = window as unknown as { askTestWallet(r: Request): Promise<Reply> };
  const provider = {
    async request(request: Request): Promise<unknown> {
      const reply = await askTestWallet(request);
      if ("result" in reply) return reply.result;
      throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    },
    on(name: string, listener: (value: unknown) => void): void {
      addEventListener(`test-wallet:${name}`, (event) => listener((event as CustomEvent).detail));
    },
  };
  const detail = { info: { ...info, uuid: "test", icon: "data:image/svg+xml,<svg/>" }, provider };
  const tell = () => dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail }));
  addEventListener("eip6963:requestProvider", tell);
  tell();
}

export class TestWallet {
  /** The methods for which a real wallet would have opened its window, in order. */
  readonly prompts: string[] = [];
  /** The transactions that it has sent. */
  readonly payments: { from: string; to: string; value: bigint }[] = [];
  /** The page takes this maker's wallets to sign alike each time. Set another before `install`. */
  rdns = "io.metamask";
  account: Account;
  chainId = CHAIN_ID;
  /** Whether the wallet has the test's chain, or has to be given it first. */
  knowsChain = true;
  signsDifferently = false;
  /** The method whose next prompt is declined. */
  refuses: string | null = null;
  readonly #anvil: Anvil;
  readonly #contexts: BrowserContext[] = [];
  #isConnected = false;

  constructor(anvil: Anvil) {
    this.#anvil = anvil;
    this.account = anvil.newAccount();
  }

  /** Puts the wallet into every page that this browser loads from now on. */
  async install(context: BrowserContext): Promise<void> {
    this.#contexts.push(context);
    await context.exposeFunction("askTestWallet", (request: Request) =>
      this.#answer(request).then(
        (result): Reply => ({ result }),
        ({ code = -32603, message }): Reply => ({ error: { code, message } }),
      ),
    );
    await context.addInitScript(announce, { name: WALLET_NAME, rdns: this.rdns });
  }

  balance(): Promise<bigint> {
    return this.#anvil.balance(this.account.address);
  }

  /** Changes the account, and tells the pages. Setting `account` changes it without a word. */
  changeAccount(account: Account): Promise<void> {
    this.account = account;
    return this.#emit("accountsChanged", [account.address]);
  }

  /** Changes the chain, and tells the pages. Setting `chainId` changes it without a word. */
  changeChain(id: number): Promise<void> {
    this.chainId = id;
    return this.#emit("chainChanged", `0x${id.toString(16)}`);
  }

  async #emit(name: string, detail: unknown): Promise<void> {
    for (const page of this.#contexts.flatMap((context) => context.pages())) {
      await page.evaluate((event) => dispatchEvent(new CustomEvent(event.type, event)), {
        type: `test-wallet:${name}`,
        detail,
      });
    }
  }

  async #answer({ method, params = [] }: Request): Promise<unknown> {
    const address = this.account.address.toLowerCase();
    if (method === "eth_chainId") return `0x${this.chainId.toString(16)}`;
    if (method === "eth_accounts") return this.#isConnected ? [address] : [];
    if (method === "wallet_switchEthereumChain" && !this.knowsChain) {
      throw new Refusal(4902, "Unrecognized chain");
    }
    this.prompts.push(method);
    if (this.refuses === method) {
      this.refuses = null;
      throw new Refusal(4001, "User rejected the request");
    }
    switch (method) {
      case "eth_requestAccounts":
        this.#isConnected = true;
        return [address];
      case "wallet_addEthereumChain":
      case "wallet_switchEthereumChain":
        this.knowsChain = true;
        return this.changeChain(Number(params[0].chainId)).then(() => null);
      case "personal_sign":
        return this.#sign(params[0]);
      case "eth_sendTransaction":
        return this.#send(params[0]);
      default:
        throw new Refusal(4200, `${method} is not supported`);
    }
  }

  /** Like a careless wallet, it signs with its present account, whichever one was asked for. */
  async #sign(hex: string): Promise<string> {
    if (!this.signsDifferently) return this.#anvil.call("personal_sign", hex, this.account.address);
    const prefix = Buffer.from(`\x19Ethereum Signed Message:\n${hex.length / 2 - 1}`);
    const digest = await this.#anvil.call(
      "web3_sha3",
      `0x${prefix.toString("hex")}${hex.slice(2)}`,
    );
    return randomSignature(this.account.key, digest);
  }

  /** Like a careless wallet, it pays from its present account, whichever one was asked for. */
  async #send({ to, value, chainId }: Record<"to" | "value" | "chainId", string>): Promise<string> {
    if (Number(chainId) !== this.chainId) throw new Refusal(-32602, "The chain ids differ");
    const from = this.account.address;
    const hash = await this.#anvil.call("eth_sendTransaction", { from, to, value, chainId });
    this.payments.push({ from, to, value: BigInt(value) });
    return hash;
  }
}
