//! Many square roots at once, in the base field and its quadratic extension.
//!
//! Since p is 3 modulo 4, `t = a^((p−3)/4)` gives both a root `a·t` of a square `a`, and that root's
//! inverse `t`. If `a` is no square, `a·t` is a root of `−a`, and its inverse is `−t`.

use ark_bn254::{Fq, Fq2, FqConfig};
use ark_ff::{Field, PrimeField, Zero};

use crate::backend::{Backend, Lanes, Line, as_element, with_backend};

/// A field in which a back end takes square roots.
pub trait Roots: Field {
    /// Returns a root of each value that is a square, and any element for the others.
    fn roots(backend: impl Backend, values: &[Self]) -> Vec<Self>;
}

/// Takes [`Roots::roots`] on the fastest back end that this CPU has.
pub fn roots<F: Roots>(values: &[F]) -> Vec<F> {
    with_backend!(|backend| F::roots(backend, values))
}

impl Roots for Fq {
    fn roots(backend: impl Backend, values: &[Self]) -> Vec<Self> {
        let inverses = inverse_roots(backend, values);
        values.iter().zip(inverses).map(|(value, inverse)| inverse * value).collect()
    }
}

impl Roots for Fq2 {
    /// A root of `a + bi` is `x + yi`, with `2xy = b`. For a root `n` of the norm, `(a + n)/2` is
    /// either `x²` or `−y²`.
    fn roots(backend: impl Backend, values: &[Self]) -> Vec<Self> {
        let half = Fq::from(2).inverse().expect("two is not zero");
        let norms: Vec<Fq> = values.iter().map(Fq2::norm).collect();
        let mean = |(value, length): (&Fq2, Fq)| {
            // For a real value, one root of the norm would give zero.
            if value.c1.is_zero() { value.c0 } else { (value.c0 + length) * half }
        };
        let means: Vec<Fq> = values.iter().zip(Fq::roots(backend, &norms)).map(mean).collect();
        let inverses = inverse_roots(backend, &means);
        let root = |at: usize| {
            let one_part = means[at] * inverses[at];
            let other_part = values[at].c1 * half * inverses[at];
            if one_part.square() == means[at] {
                Fq2::new(one_part, other_part)
            } else {
                Fq2::new(-other_part, one_part)
            }
        };
        (0..values.len()).map(root).collect()
    }
}

/// Raises each value to the power `(p−3)/4`.
fn inverse_roots<B: Backend>(backend: B, values: &[Fq]) -> Vec<Fq> {
    let mut lines = vec![Line::default(); values.len().div_ceil(2).next_multiple_of(B::WIDTH)];
    for (stored, value) in lines.iter_mut().flat_map(|line| &mut line.0).zip(values) {
        *stored = B::encode(*value);
    }
    backend.run(
        #[inline(always)]
        || {
            let one = backend.splat::<FqConfig>(Fq::ONE);
            for chunk in lines.chunks_exact_mut(B::WIDTH) {
                let pair = backend.gather::<FqConfig>(|lane| &chunk[lane]);
                Lanes::scatter(power(pair, one).each_ref(), chunk);
            }
        },
    );
    let scale = B::scale::<FqConfig>();
    let stored = lines.iter().flat_map(|line| line.0).take(values.len());
    stored.map(|stored| as_element(stored) * scale).collect()
}

/// Raises two vectors to the power `(p−3)/4`, four bits at a time. One's products run while the
/// other's wait for their results.
#[inline(always)]
fn power<L: Lanes>([left, right]: [L; 2], one: L) -> [L; 2] {
    let exponent = Fq::MODULUS >> 2;
    let mut small_powers = [[one; 2]; 16];
    for at in 1..16 {
        small_powers[at] =
            [small_powers[at - 1][0].mul(&left), small_powers[at - 1][1].mul(&right)];
    }
    let mut result = [one; 2];
    for position in (0..63).rev() {
        for _ in 0..4 {
            result = [result[0].square_sub([]).copied(), result[1].square_sub([]).copied()];
        }
        let digit = (exponent.0[position / 16] >> (position % 16 * 4)) as usize % 16;
        result = [
            result[0].mul(&small_powers[digit][0]).copied(),
            result[1].mul(&small_powers[digit][1]).copied(),
        ];
    }
    result
}

#[cfg(test)]
pub mod tests {
    use ark_ff::UniformRand;
    use rand::SeedableRng;

    use super::*;

    pub fn every_square_gets_its_root(backend: impl Backend) {
        fn check<F: Roots>(backend: impl Backend, roots: &[F]) {
            let squares: Vec<F> = roots.iter().map(F::square).collect();
            let found = F::roots(backend, &squares);
            assert_eq!(found.iter().map(F::square).collect::<Vec<_>>(), squares);
        }
        let rng = &mut rand_chacha::ChaCha20Rng::seed_from_u64(0);
        let mut parts = vec![Fq::zero(), Fq::ONE, -Fq::ONE];
        parts.extend((0..32).map(|_| Fq::rand(rng)));
        for length in 0..=parts.len() {
            check(backend, &parts[..length]);
        }
        for &real in &parts[..8] {
            check(backend, &parts.iter().map(|&part| Fq2::new(real, part)).collect::<Vec<_>>());
        }
    }
}
