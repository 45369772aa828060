// Amounts, accounts and times, as the screens for stakes show them.

import type { Wei } from "../engine/types.ts";

const DECIMALS = 18;
const SIGNIFICANT_DIGITS = 4;

/** An exact amount, such as "0.011 ETH". */
export function ether(wei: Wei): string {
  const digits = wei.padStart(DECIMALS + 1, "0");
  const number = `${digits.slice(0, -DECIMALS)}.${digits.slice(-DECIMALS)}`;
  return `${number.replace(/\.?0*$/, "")}\u00a0ETH`;
}

/** An amount with four significant digits or three decimals. It is rounded down. */
export function shortEther(wei: Wei): string {
  const kept = Math.max(SIGNIFICANT_DIGITS, wei.length - DECIMALS + 3);
  return ether(wei.slice(0, kept).padEnd(wei.length, "0"));
}

/** The two ends of an address or a hash. */
export function shortHex(hex: string): string {
  return `${hex.slice(0, 6)}…${hex.slice(-4)}`;
}

export function isSameAccount(one: string | null | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

/** A Unix time by the visitor's own clock, with its day unless that is today. */
export function localTime(seconds: number): string {
  const time = new Date(seconds * 1000);
  if (Number.isNaN(time.getTime())) return "the match ends";
  const isToday = time.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ weekday: "short", day: "numeric", month: "short" } as const);
  return time.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}
