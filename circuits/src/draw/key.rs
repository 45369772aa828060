//! A seat's one secret for all the draws of a match, and its moves in them.

use ark_bn254::{Fr, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, PrimeField, UniformRand};
use rand::{CryptoRng, RngCore};

use super::dice::{Roll, commitment};
use super::state::{Draws, Seed};
use super::words::{field_words, keccak};
use crate::gadgets::poseidon::Domain;

const SIGNING: Domain = Domain::new("fogbound.draw.signing");

/// A seat's secret. Whoever has it knows all of the seat's dice, past and future, and can foresee its shares.
#[derive(Clone, Copy)]
pub struct DrawKey(Fr);

impl DrawKey {
    /// A fresh key. Each match needs its own.
    pub fn random(rng: &mut (impl RngCore + CryptoRng + ?Sized)) -> Self {
        Self(Fr::rand(rng))
    }

    /// The key in 32 bytes.
    pub fn to_bytes(self) -> Vec<u8> {
        field_words(&[self.0])
    }

    /// Reads what [`Self::to_bytes`] writes.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(Fr::from_be_bytes_mod_order(bytes))
    }

    /// The move that commits to this key.
    pub fn commitment(&self) -> Vec<u8> {
        let signer = keccak(&[&self.public_key()]);
        [&signer[..], &field_words(&[commitment(self.0)])].concat()
    }

    /// The one valid move of `seat`, whose key this is, in a round of shares.
    pub fn share(&self, draws: &Draws, seat: u8) -> Vec<u8> {
        let share = (draws.point(seat) * self.scalar()).into_affine();
        [field_words(&[share.x, share.y]), self.public_key()].concat()
    }

    /// The secret roll of `seat`, whose key this is, in the draw that gave `seed`.
    pub fn roll(&self, seed: &Seed, seat: u8) -> Roll {
        Roll { key: self.0, seed: seed.for_seat(seat) }
    }

    fn scalar(&self) -> Fr {
        SIGNING.hash(self.0, Fr::ZERO)
    }

    /// The key that checks this one's shares, as EIP-197 encodes it.
    fn public_key(&self) -> Vec<u8> {
        let point = (G2Affine::generator() * self.scalar()).into_affine();
        field_words(&[point.x.c1, point.x.c0, point.y.c1, point.y.c0])
    }
}
