//! Field elements and points from a hash, drawn just as snarkjs draws them.

use ark_bn254::Fq;
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{BigInt, Field, Fp256, MontBackend, MontConfig};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha20Rng;

pub struct Sampler(ChaCha20Rng);

impl Sampler {
    /// Seeds a stream, whose key is the first eight big-endian words of `hash`.
    pub fn new(hash: &[u8]) -> Self {
        Self(ChaCha20Rng::from_seed(std::array::from_fn(|at| hash[at ^ 3])))
    }

    /// Draws a field element. The digits drawn are taken to be in Montgomery form.
    pub fn element<M: MontConfig<4>>(&mut self) -> Fp256<MontBackend<M, 4>> {
        loop {
            let mut limbs = [(); 4].map(|()| self.0.next_u64().rotate_left(32));
            limbs[3] &= u64::MAX >> 2;
            if BigInt(limbs) < M::MODULUS {
                return Fp256::new_unchecked(BigInt(limbs));
            }
        }
    }

    pub fn point<C>(&mut self) -> Affine<C>
    where
        C: SWCurveConfig<BaseField: Field<BasePrimeField = Fq>>,
    {
        loop {
            let parts = (0..C::BaseField::extension_degree()).map(|_| self.element());
            let x = Field::from_base_prime_field_elems(parts).expect("that is the degree");
            if let Some(point) = Affine::get_point_from_x_unchecked(x, self.0.next_u32() & 1 == 1) {
                return point.mul_by_cofactor();
            }
        }
    }
}
