// One request to the wallet, which the visitor settles in the wallet's own window.

import { signal } from "@preact/signals";
import { isRecord } from "../../ui/stored.ts";
import { sentence } from "../../ui/words.ts";

const MOST_CHARACTERS = 300;

/** What the codes of EIP-1193 and EIP-1474 mean to a visitor. */
const EXPLANATIONS: Record<number, string> = {
  4001: "You declined in your wallet, so nothing was done.",
  4100: "The wallet has not let this site use that account.",
  [-32002]: "Your wallet is already asking you something. Open it, and answer there.",
};

/** A reason for which the page itself does not ask the wallet. */
export class WalletMismatch extends Error {}

export function codeOf(error: unknown): number {
  if (!isRecord(error)) return 0;
  // Some wallets on phones wrap the error that the standard names.
  const inner = isRecord(error.data) && codeOf(error.data.originalError);
  return inner || Number(error.code);
}

function explained(error: unknown): string {
  if (error instanceof WalletMismatch) return error.message;
  const words = String(isRecord(error) ? error.message : error).slice(0, MOST_CHARACTERS);
  return EXPLANATIONS[codeOf(error)] ?? sentence(`the wallet says: ${words}`);
}

export class Prompt {
  /** Whether the wallet has been asked, and has yet to answer. */
  readonly isOpen = signal(false);
  /** Why the last try has failed. */
  readonly problem = signal<string | null>(null);
  /** The hash of the transaction, once the wallet has sent one. */
  readonly sent = signal<string | null>(null);

  /** Makes the request, unless it is open already. A failure is kept, and never tried again by itself. */
  async run(request: () => Promise<void>): Promise<void> {
    if (this.isOpen.value) return;
    this.isOpen.value = true;
    this.problem.value = null;
    try {
      await request();
    } catch (error) {
      this.problem.value = explained(error);
    }
    this.isOpen.value = false;
  }
}
