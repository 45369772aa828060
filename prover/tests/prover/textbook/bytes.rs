//! Reads scalars and points, and refuses every encoding but the canonical one.

use ark_bn254::{Fq, Fr, G1Projective};
use ark_ff::{BigInteger, PrimeField, Zero};

use super::generators::point_at;

/// A scalar or a point, as a proof holds it.
pub type Item = [u8; 32];

/// This bit of a point's last byte picks the larger `y`.
pub const LARGER: u8 = 0x80;
/// This bit of a point's last byte marks the identity.
pub const IDENTITY: u8 = 0x40;

/// Writes a number in little-endian.
pub fn item(number: impl BigInteger) -> Item {
    number.to_bytes_le().try_into().unwrap()
}

pub fn scalar(bytes: &Item) -> Option<Fr> {
    number(bytes)
}

pub fn point(bytes: &Item) -> Option<G1Projective> {
    let flags = bytes[31] & (LARGER | IDENTITY);
    let mut x = *bytes;
    x[31] -= flags;
    let x: Fq = number(&x)?;
    match flags {
        0 => point_at(x, false),
        LARGER => point_at(x, true),
        IDENTITY if x.is_zero() => Some(G1Projective::zero()),
        _ => None,
    }
}

/// Reads a number that is below the field's order, which means that reducing it changes nothing.
fn number<F: PrimeField>(bytes: &Item) -> Option<F> {
    let reduced = F::from_le_bytes_mod_order(bytes);
    (item(reduced.into_bigint()) == *bytes).then_some(reduced)
}
