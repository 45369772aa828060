// A node for a cheating terminal. It spoils the proof in that terminal's move on its way to the chain.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Anvil } from "../support/anvil.ts";

const MOVE = "move(bytes,bytes,bytes,bytes,bytes[])";
/** The hex digits of a selector, and of a word. */
const [SELECTOR, WORD] = [8, 64];

export interface Forger {
  url: string;
  /** Settles once the false move is mined. */
  forged: Promise<void>;
  close(): void;
}

/** Changes a digit in the middle of the third argument, which is the move with its proof. */
function spoiled(call: string): string {
  const digitsAt = (place: number) => 2 * Number.parseInt(call.slice(place, place + WORD), 16);
  const start = SELECTOR + digitsAt(SELECTOR + 2 * WORD);
  const middle = start + WORD + digitsAt(start) / 2;
  return call.slice(0, middle) + (call[middle] === "0" ? "1" : "0") + call.slice(middle + 1);
}

/** Starts a node that passes all else on. `from` must be one of anvil's own accounts. */
export async function startForger(anvil: Anvil, from: string): Promise<Forger> {
  const hash = await anvil.call("web3_sha3", `0x${Buffer.from(MOVE).toString("hex")}`);
  // In a signed transaction's RLP these are the recipient, a value of zero, and the call with its length.
  const fields = new RegExp(`94(\\w{40})80b9(\\w{4})(${hash.slice(2, 2 + SELECTOR)}\\w+)`);

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, to, length = "", rest = ""] = (body.includes("sendRaw") && fields.exec(body)) || [];
    if (to) {
      const data = `0x${spoiled(rest.slice(0, 2 * Number.parseInt(length, 16)))}`;
      server.emit("forging", anvil.call("eth_sendTransaction", { from, to: `0x${to}`, data }));
      return;
    }
    const headers = { "content-type": "application/json" };
    const answer = await fetch(anvil.url, { method: "POST", headers, body }).catch(() => null);
    response.writeHead(answer?.status ?? 502, headers).end(await answer?.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    forged: once(server, "forging").then(([sending]) => sending),
    close: () => server.close().closeAllConnections(),
  };
}
