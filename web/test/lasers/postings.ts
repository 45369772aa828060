// Publishes changed copies of a bounty straight to the contract, which takes no new key and no new proof.

import type { Anvil } from "../support/anvil.ts";

const WORD = 64;
/** Where the fields of a puzzle's terms start in the calldata of `publish`, in hex digits. */
const TERMS = "0x".length + 8 + 2 * WORD;
const FIELDS = { author: 0, expiry: 2, key: 4, parcel: 5, grid: 6 };

/** The transaction that has published a bounty. */
export interface Publication {
  from: string;
  to: string;
  value: string;
  input: string;
}

interface Changes {
  author?: string;
  expiry?: number;
  /** The hash of the verifying key. */
  key?: bigint;
  /** The digest of the parcel with the proving key, which is zero for a ceremony's. */
  parcel?: bigint;
  /** The first word of the board. */
  grid?: bigint;
  /** A text in the terms, and another of the same length that takes its place. */
  text?: [string, string];
}

/** Finds the transaction that has published the first bounty. */
export async function firstPublication(anvil: Anvil): Promise<Publication> {
  const logs = await anvil.call<{ transactionHash: string }[]>("eth_getLogs", { fromBlock: "0x0" });
  return anvil.call("eth_getTransactionByHash", logs[0]?.transactionHash);
}

/** Publishes a copy. Its author's balance stays as it was. */
export async function republish(
  anvil: Anvil,
  original: Publication,
  changes: Changes,
): Promise<void> {
  let { input } = original;
  for (const field of ["author", "expiry", "key", "parcel", "grid"] as const) {
    const value = changes[field];
    if (value === undefined) continue;
    const at = TERMS + FIELDS[field] * WORD;
    input =
      input.slice(0, at) + BigInt(value).toString(16).padStart(WORD, "0") + input.slice(at + WORD);
  }
  const [before = "", after = ""] = (changes.text ?? []).map((text) =>
    Buffer.from(text).toString("hex"),
  );
  if (before.length !== after.length || !input.includes(before))
    throw new Error("the text does not fit");
  input = input.replace(before, after);

  const from = changes.author ?? original.from;
  const balance = await anvil.balance(from);
  await anvil.setBalance(from, 10n ** 18n);
  await anvil.call("anvil_impersonateAccount", from);
  await anvil.call("eth_sendTransactionSync", {
    from,
    to: original.to,
    value: original.value,
    input,
  });
  await anvil.setBalance(from, balance);
}
