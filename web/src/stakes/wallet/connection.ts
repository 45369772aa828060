// Finds the browser's wallets by EIP-6963, and follows the account and the chain of the chosen one.

import { type Signal, signal } from "@preact/signals";
import { isText, texts } from "../../app/preferences.ts";
import { isRecord, type Stored, stored } from "../../ui/stored.ts";
import { WalletMismatch } from "./prompt.ts";

const LONGEST_NAME = 40;

/** A wallet's side of EIP-1193. */
export interface Provider {
  request(request: { method: string; params?: unknown[] }): Promise<unknown>;
  on?(event: string, listener: () => void): void;
}

export interface Wallet {
  name: string;
  /** Its maker's domain in reverse, such as "io.metamask". */
  rdns: string;
  provider: Provider;
}

export interface Connection {
  wallet: Wallet;
  account: string;
  chainId: number;
}

export const wallets: Signal<Wallet[]> = signal([]);
/** The chosen wallet, while it shows this site an account. */
export const connection: Signal<Connection | null> = signal(null);

const chosen: Stored<string> = stored("wallet", 1, (found) => (isText(found) ? found : ""));
let isListening = false;

/** Asks a wallet for its present account and chain, which never prompts. */
export async function refresh(wallet: Wallet): Promise<Connection | null> {
  const [accounts, chain] = await Promise.all(
    ["eth_accounts", "eth_chainId"].map((method) => wallet.provider.request({ method })),
  );
  const account = texts(accounts).find((text) => /^0x[0-9a-f]{40}$/i.test(text));
  const found = account ? { wallet, account, chainId: Number(chain) } : null;
  if (chosen.value === wallet.rdns) connection.value = found;
  return found;
}

function takeAnnouncement(event: Event): void {
  const { detail } = event as CustomEvent<unknown>;
  const { info, provider } = isRecord(detail) ? detail : {};
  if (!isRecord(info) || !isText(info.name) || !isText(info.rdns) || !provider) return;
  if (wallets.value.some(({ rdns }) => rdns === info.rdns)) return;
  const name = info.name.slice(0, LONGEST_NAME);
  const wallet: Wallet = { name, rdns: info.rdns, provider: provider as Provider };
  wallets.value = [...wallets.value, wallet];

  function follow(): void {
    // A wallet that does not answer shows as not connected, and connecting then says why.
    if (chosen.value === wallet.rdns) refresh(wallet).catch(() => undefined);
  }
  wallet.provider.on?.("accountsChanged", follow);
  wallet.provider.on?.("chainChanged", follow);
  follow();
}

/** Has the wallets announce themselves. The one that was used last is connected again without a prompt. */
export function discoverWallets(): void {
  if (!isListening) addEventListener("eip6963:announceProvider", takeAnnouncement);
  isListening = true;
  dispatchEvent(new Event("eip6963:requestProvider"));
}

export async function connect(wallet: Wallet): Promise<void> {
  await wallet.provider.request({ method: "eth_requestAccounts" });
  chosen.set(wallet.rdns);
  if (!(await refresh(wallet))) throw new WalletMismatch("The wallet has shown no account.");
}

export function disconnect(): void {
  chosen.set("");
  connection.value = null;
}
