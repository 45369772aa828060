//! Bits, ranges and tests for zero.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField, Zero};

use crate::builder::Builder;
use crate::wire::Wire;

/// The most bits into which a number may be split. Below the field's own length, a number has only
/// one decomposition.
const MAX_BITS: usize = Fr::MODULUS_BIT_SIZE as usize - 1;

/// Allocates a private variable that must be 0 or 1.
pub fn bit(cs: &mut Builder<'_>, name: &'static str, value: Fr) -> Wire {
    let bit = cs.private(name, value);
    cs.enforce(name, &bit, &bit.not(), &Wire::default());
    bit
}

/// Allocates the low `count` bits of `value` as private bits, least significant first.
pub fn private_bits(
    cs: &mut Builder<'_>,
    name: &'static str,
    value: Fr,
    count: usize,
) -> Vec<Wire> {
    assert!(count <= MAX_BITS, "{count} bits could wrap around the field");
    let integer = value.into_bigint();
    (0..count)
        .map(|at| bit(cs, name, if integer.get_bit(at) { Fr::ONE } else { Fr::ZERO }))
        .collect()
}

/// Allocates `count` private bits of which exactly one is set. An honest prover sets the one at
/// `chosen`.
pub fn one_hot(cs: &mut Builder<'_>, name: &'static str, chosen: usize, count: usize) -> Vec<Wire> {
    let bits: Vec<Wire> = (0..count).map(|at| bit(cs, name, Fr::from(at == chosen))).collect();
    cs.enforce_equal(name, &bits.iter().cloned().sum(), &Wire::constant(1));
    bits
}

/// Returns the number that `bits` spell, least significant first.
pub fn pack(bits: &[Wire]) -> Wire {
    bits.iter().rev().fold(Wire::default(), |high, bit| &high + &high + bit)
}

/// Requires `0 <= wire < 2^count`, and returns its bits.
pub fn unpack(cs: &mut Builder<'_>, rule: &'static str, wire: &Wire, count: usize) -> Vec<Wire> {
    let bits = private_bits(cs, rule, wire.value(), count);
    cs.enforce_equal(rule, &pack(&bits), wire);
    bits
}

/// Extracts the low 126 bits of any field element. No second decomposition passes, since the bits
/// above them must be less than the modulus's. That shuts out one element in 2^127.
pub fn low_bits(cs: &mut Builder<'_>, rule: &'static str, wire: &Wire) -> Vec<Wire> {
    const LOW: usize = 126;
    const HIGH: usize = Fr::MODULUS_BIT_SIZE as usize - LOW;
    let high_part = |integer: <Fr as PrimeField>::BigInt| Fr::from(integer >> LOW as u32);
    let low = private_bits(cs, rule, wire.value(), LOW);
    let high = pack(&private_bits(cs, rule, high_part(wire.value().into_bigint()), HIGH));
    cs.enforce_equal(rule, &(&high * (1u128 << LOW) + pack(&low)), wire);
    unpack(cs, rule, &(Wire::constant(high_part(Fr::MODULUS) - Fr::ONE) - high), HIGH);
    low
}

/// Returns the low 128 bits of `value` as a plain number.
pub(crate) fn low_u128(value: Fr) -> u128 {
    let [low, high, ..] = value.into_bigint().0;
    u128::from(high) << 64 | u128::from(low)
}

/// Divides a number of at most `count` bits by three. Returns a bit that is set if the remainder is
/// 1, and a bit that is set if it is 2.
pub fn modulo_three(
    cs: &mut Builder<'_>,
    rule: &'static str,
    number: &Wire,
    count: usize,
) -> [Wire; 2] {
    let value = low_u128(number.value());
    let remainder = [1, 2].map(|remainder| bit(cs, rule, (value % 3 == remainder).into()));
    cs.enforce(rule, &remainder[0], &remainder[1], &Wire::default());
    let third = pack(&private_bits(cs, rule, (value / 3).into(), count - 1));
    cs.enforce_equal(rule, &(third * 3 + pack(&remainder)), number);
    remainder
}

/// Chooses between two wires: `no` if `bit` is 0, and `yes` if it is 1.
pub fn select(cs: &mut Builder<'_>, name: &'static str, bit: &Wire, no: &Wire, yes: &Wire) -> Wire {
    cs.product(name, bit, &(yes - no)) + no
}

/// Requires `0 <= wire <= max`, whatever is or is not known about `wire`.
pub fn enforce_at_most(cs: &mut Builder<'_>, rule: &'static str, wire: &Wire, max: u64) {
    let count = (u64::BITS - max.leading_zeros()) as usize;
    unpack(cs, rule, wire, count);
    unpack(cs, rule, &(Wire::constant(max) - wire), count);
}

/// Requires `wire != 0`.
pub fn enforce_nonzero(cs: &mut Builder<'_>, rule: &'static str, wire: &Wire) {
    cs.quotient(rule, &Wire::constant(1), wire);
}

/// The name of the helper variable of [`is_zero`].
const INVERSE_HINT: &str = "a zero test's inverse";

/// Tests a wire for zero, and returns 1 if it is, else 0.
///
/// Its helper variable, "a zero test's inverse", is free when the wire is zero.
pub fn is_zero(cs: &mut Builder<'_>, name: &'static str, wire: &Wire) -> Wire {
    let zero = cs.private(name, Fr::from(wire.value().is_zero()));
    let inverse = cs.private(INVERSE_HINT, wire.value().inverse().unwrap_or_default());
    cs.enforce(name, &inverse, wire, &zero.not());
    cs.enforce(name, &zero, wire, &Wire::default());
    zero
}
