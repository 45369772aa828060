//! What snarkjs hashes when it reads one point past the powers in G1, as it does for a circuit of
//! more than 2^14 rows that fills its `.ptau`.
//!
//! The bytes there are no point, and are not even below the modulus. So the result depends on how
//! snarkjs adds points and on where its arithmetic wraps, and both are repeated here.

use std::ops::{Add, Mul, Sub};

use ark_bn254::{Fq, G1Affine};
use ark_ff::{BigInt, Field, PrimeField};
use ruint::aliases::{U256, U512};

const P: U256 = U256::from_limbs(Fq::MODULUS.0);

/// Montgomery digits, of which each operation takes off or adds the modulus at most once.
#[derive(Clone, Copy)]
struct Digits(U256);

impl Digits {
    fn of(value: Fq) -> Self {
        Self(U256::from_limbs(value.0.0))
    }

    fn reduced_once(wide: U512) -> Self {
        Self(wide.checked_sub(U512::from(P)).unwrap_or(wide).wrapping_to())
    }

    fn value(self) -> Fq {
        Fq::new_unchecked(BigInt((self.0 % P).into_limbs()))
    }

    fn twice(self) -> Self {
        self + self
    }
}

impl Add for Digits {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::reduced_once(U512::from(self.0) + U512::from(other.0))
    }
}

impl Sub for Digits {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (difference, borrow) = self.0.overflowing_sub(other.0);
        Self(if borrow { difference.wrapping_add(P) } else { difference })
    }
}

impl Mul for Digits {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product: U512 = self.0.widening_mul(other.0);
        let inverse = P.wrapping_neg().inv_ring().expect("the modulus is odd");
        let multiple: U512 = product.wrapping_to::<U256>().wrapping_mul(inverse).widening_mul(P);
        let (sum, carry) = product.overflowing_add(multiple);
        Self::reduced_once((sum >> 256) + (U512::from(carry) << 256))
    }
}

/// Subtracts `point` from the 64 bytes of `overrun`, read as a point, by the formula mmadd-2007-bl.
pub fn difference(overrun: &[u8], point: G1Affine) -> G1Affine {
    let [x1, y1] = [&overrun[..32], &overrun[32..]].map(|bytes| Digits(U256::from_le_slice(bytes)));
    let h = Digits::of(point.x) - x1;
    let r = (Digits::of(-point.y) - y1).twice();
    let i = (h * h).twice().twice();
    let j = h * i;
    let v = x1 * i;
    let x = r * r - j - v.twice();
    let y = (v - x) * r - (y1 * j).twice();
    let z = h.twice().value().inverse().unwrap_or_default();
    G1Affine::new_unchecked(x.value() * z.square(), y.value() * z.square() * z)
}
