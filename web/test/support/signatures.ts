// Signs with a fresh nonce each time, as some wallets do. anvil's own signatures never differ.

import { createECDH } from "node:crypto";

/** The order of secp256k1. */
const ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;

function inverse(value: bigint): bigint {
  let result = 1n;
  for (const bit of (ORDER - 2n).toString(2)) {
    result = (result * result * (bit === "1" ? value : 1n)) % ORDER;
  }
  return result;
}

/** A valid signature of a digest, in the form that `personal_sign` gives. */
export function randomSignature(key: string, digest: string): string {
  const nonce = createECDH("secp256k1");
  const point = nonce.generateKeys("hex", "compressed");
  const r = BigInt(`0x${point.slice(2)}`) % ORDER;
  const k = BigInt(`0x${nonce.getPrivateKey("hex")}`);
  const s = (inverse(k) * (BigInt(digest) + r * BigInt(key))) % ORDER;
  const isHigh = s > ORDER / 2n;
  const isOdd = point.startsWith("03") !== isHigh;
  const words = [r, isHigh ? ORDER - s : s].map((word) => word.toString(16).padStart(64, "0"));
  return `0x${words.join("")}${isOdd ? "1c" : "1b"}`;
}
