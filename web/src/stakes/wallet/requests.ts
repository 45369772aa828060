// What the page asks of a wallet: to change its chain, to sign a text, and to top up a play account.

import type { Payment } from "../../engine/types.ts";
import { chainName, findChain } from "../chains.ts";
import { isSameAccount, shortHex } from "../words.ts";
import { type Connection, connection, refresh, type Wallet } from "./connection.ts";
import { codeOf, WalletMismatch } from "./prompt.ts";

/** The code with which a wallet says that it does not know a chain. */
const UNKNOWN_CHAIN = 4902;

function quantity(value: number | string): string {
  return `0x${BigInt(value).toString(16)}`;
}

/** Describes a chain by EIP-3085. It names the site's nodes, since a visitor's own may hold a secret. */
function descriptionOf(id: number): object {
  const chain = findChain(id);
  return {
    chainId: quantity(id),
    chainName: chainName(id),
    nativeCurrency: { name: "Ether", symbol: "ETH", decimals: 18 },
    rpcUrls: chain?.nodes.map((node) => node.replace(/^ws/, "http")),
    ...(chain?.explorer && { blockExplorerUrls: [chain.explorer] }),
  };
}

export async function switchChain(wallet: Wallet, id: number): Promise<void> {
  const { provider } = wallet;
  const params = [{ chainId: quantity(id) }];
  try {
    await provider.request({ method: "wallet_switchEthereumChain", params });
  } catch (error) {
    if (codeOf(error) !== UNKNOWN_CHAIN) throw error;
    await provider.request({ method: "wallet_addEthereumChain", params: [descriptionOf(id)] });
  }
  await refresh(wallet);
}

/** Asks the wallet how it stands at this moment, and fails unless it is on this account. */
async function connectionAs(account: string): Promise<Connection> {
  const found = connection.value && (await refresh(connection.value.wallet));
  if (found && isSameAccount(found.account, account)) return found;
  throw new WalletMismatch(`The wallet was not asked, since it is not on ${shortHex(account)}.`);
}

export async function sign(account: string, message: string): Promise<string> {
  const { provider } = (await connectionAs(account)).wallet;
  const bytes = [...new TextEncoder().encode(message)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return String(await provider.request({ method: "personal_sign", params: [`0x${hex}`, account] }));
}

export type Transfer = Pick<Payment, "chain_id" | "from" | "to" | "amount">;

/** Has the wallet send ether, and gives the transaction's hash. */
export async function pay({ chain_id: id, from, to, amount }: Transfer): Promise<string> {
  const { wallet, chainId } = await connectionAs(from);
  if (chainId !== id) {
    throw new WalletMismatch(`The wallet was not asked, since it is not on ${chainName(id)}.`);
  }
  const params = [{ from, to, value: quantity(amount), chainId: quantity(id) }];
  return String(await wallet.provider.request({ method: "eth_sendTransaction", params }));
}
