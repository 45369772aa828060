//! Derives the generators from their numbers.

use ark_bn254::{Fq, G1Affine, G1Projective};
use ark_ff::{Field, PrimeField};
use blake2::{Blake2b512, Digest};

pub fn generator(number: usize) -> G1Projective {
    let attempt = |attempt: u64| {
        let hash = Blake2b512::new()
            .chain_update("Fogbound Bulletproofs 1: generator")
            .chain_update((number as u64).to_le_bytes())
            .chain_update(attempt.to_le_bytes())
            .finalize();
        point_at(Fq::from_le_bytes_mod_order(&hash), false)
    };
    (0..).find_map(attempt).unwrap()
}

/// Finds a point of the curve `y² = x³ + 3`, with the larger or the smaller `y`.
pub fn point_at(x: Fq, larger: bool) -> Option<G1Projective> {
    let root = (x * x * x + Fq::from(3)).sqrt()?;
    let mut both = [root, -root];
    both.sort_by_key(|y| y.into_bigint());
    Some(G1Affine::new(x, both[usize::from(larger)]).into())
}
