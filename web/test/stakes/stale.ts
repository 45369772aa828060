// Plays a cheater who disputes with a channel's first state, so as to take back every move since.

import type { Anvil } from "../support/anvil.ts";

/** The hex digits of a word. */
const WORD = 64;
/** The places of some fields in the Arena's `Terms`, in words. */
const TERMS = { rules: 0, stake: 2, bond: 3, clock: 4, reserve: 5, sitters: 10 };

interface Log {
  address: string;
  topics: string[];
  data: string;
}

function hashOf(anvil: Anvil, signature: string): Promise<string> {
  return anvil.call("web3_sha3", `0x${Buffer.from(signature).toString("hex")}`);
}

function logs(anvil: Anvil, ...topics: (string | null)[]): Promise<Log[]> {
  return anvil.call("eth_getLogs", { fromBlock: "0x0", topics });
}

/** The packed round in an event whose only data is one. */
function roundIn({ data }: Log): string {
  const length = Number.parseInt(data.slice(2 + WORD, 2 + 2 * WORD), 16);
  return data.slice(2 + 2 * WORD).slice(0, 2 * length);
}

/** The rounds in all `RoundOpened` or `Shown` events, oldest first. */
export async function rounds(anvil: Anvil, event: "RoundOpened" | "Shown"): Promise<string[]> {
  return (await logs(anvil, await hashOf(anvil, `${event}(bytes32,bytes)`))).map(roundIn);
}

export function numberOf(round = ""): number {
  return Number.parseInt(round.slice(0, 8), 16);
}

/** Packs the terms in the `Offered` event of a match for two, as `Table.pack` does. */
function tableOf({ topics: [, id = ""], data }: Log): string {
  const tail = (place: number, bytes: number) =>
    data.slice(0, 2 + (place + 2) * WORD).slice(-2 * bytes);
  const firstSitter = Number.parseInt(tail(TERMS.sitters, 4), 16) / 32 + 1;
  const sitter = (place: number) => tail(place, 20) + tail(place + 1, 20) + tail(place + 3, 32);
  const money = tail(TERMS.stake, 12) + tail(TERMS.bond, 12);
  const times = tail(TERMS.clock, 4) + tail(TERMS.reserve, 4);
  const sitters = sitter(firstSitter) + sitter(firstSitter + 4);
  return id.slice(2) + tail(TERMS.rules, 20) + money + times + sitters;
}

/** The ABI's encoding of arguments that are all `bytes`. */
function encoded(values: string[]): string {
  const word = (number: number) => number.toString(16).padStart(WORD, "0");
  let [head, body] = ["", ""];
  for (const value of values) {
    head += word(32 * values.length + body.length / 2);
    body += word(value.length / 2) + value.padEnd(Math.ceil(value.length / WORD) * WORD, "0");
  }
  return head + body;
}

/** Opens a dispute in the chain's only match, from a seat's account. It gives the stale round's number. */
export async function disputeWithFirstState(anvil: Anvil, from: string): Promise<number> {
  const [opened] = await logs(anvil, await hashOf(anvil, "RoundOpened(bytes32,bytes)"));
  const ofMatch = await logs(anvil, null, opened?.topics[1] ?? "");
  // The terms are the first long data that the Arena logs for a match.
  const offered = ofMatch.find(({ data }) => data.length > TERMS.sitters * WORD);
  if (!opened || !offered) throw new Error("no match has started");

  const selector = (await hashOf(anvil, "dispute(bytes,bytes,bytes,bytes)")).slice(0, 10);
  const input = selector + encoded([tableOf(offered), roundIn(opened), "", ""]);
  await anvil.call("anvil_impersonateAccount", from);
  const call = { from, to: opened.address, input };
  const { status } = await anvil.call<{ status: string }>("eth_sendTransactionSync", call);
  if (status !== "0x1") throw new Error("the Arena has refused the dispute");
  return numberOf(roundIn(opened));
}
