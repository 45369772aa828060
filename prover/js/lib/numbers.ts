// The few operations on big integers that circom's runtime imports from ffjavascript.
//
// The build puts this file in that library's place. It is large, is under the GPL, and could not be
// imported in a worker without a bundler.

export const Scalar = {
  /** Joins digits, the most significant first. */
  fromArray: (digits: Iterable<number>, radix: number): bigint =>
    [...digits].reduce((value, digit) => value * BigInt(radix) + BigInt(digit), 0n),

  /** Cuts a value into digits, the most significant first. */
  toArray(value: bigint, radix: number): number[] {
    const digits: number[] = [];
    for (let rest = value; rest > 0n; rest /= BigInt(radix)) {
      digits.unshift(Number(rest % BigInt(radix)));
    }
    return digits;
  },

  fromString: (text: string, radix?: number): bigint => BigInt(radix === 16 ? `0x${text}` : text),
  shiftLeft: (value: number, bits: number): bigint => BigInt(value) << BigInt(bits),
  toNumber: (value: bigint): number => Number(value),
};

/** The integers modulo a prime. Only circuits from circom 1 need them. */
export class F1Field {
  readonly zero = 0n;
  readonly bitLength: number;

  constructor(readonly p: bigint) {
    this.bitLength = p.toString(2).length;
  }

  /** Makes an element of any integer. */
  e(value: string | number | bigint, radix?: number): bigint {
    const integer = typeof value === "string" ? Scalar.fromString(value, radix) : BigInt(value);
    return ((integer % this.p) + this.p) % this.p;
  }

  neg(value: bigint): bigint {
    return this.e(-value);
  }

  sub(left: bigint, right: bigint): bigint {
    return this.e(left - right);
  }

  mul(left: bigint, right: bigint): bigint {
    return this.e(left * right);
  }

  /** Inverts by Fermat's little theorem. */
  inv(value: bigint): bigint {
    let power = 1n;
    for (const bit of (this.p - 2n).toString(2)) {
      power = this.mul(power * power, bit === "1" ? value : 1n);
    }
    return power;
  }

  /** Compares two elements, of which the upper half count as negative. */
  geq(left: bigint, right: bigint): boolean {
    const signed = (value: bigint): bigint => (value > this.p / 2n ? value - this.p : value);
    return signed(left) >= signed(right);
  }

  leq(left: bigint, right: bigint): boolean {
    return this.geq(right, left);
  }
}
