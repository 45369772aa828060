//! Multiples of the groups' generators, which is all the heavy work of making a whole key.
//!
//! Each function takes several lists of scalars, and returns a list of points for each. `done` is
//! called with each number of finished points. What is derived from the scalars is wiped from the heap.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::short_weierstrass::Affine;

use crate::backend::{Backend, with_backend};
use crate::msm::{GeneratorTable, Group};

/// Multiplies the generator of G1 by each scalar.
pub fn times_g1<const N: usize>(
    lists: [&[Fr]; N],
    done: &(dyn Fn(usize) + Sync),
) -> [Vec<G1Affine>; N] {
    times(lists, done)
}

/// Multiplies the generator of G2 by each scalar.
pub fn times_g2<const N: usize>(
    lists: [&[Fr]; N],
    done: &(dyn Fn(usize) + Sync),
) -> [Vec<G2Affine>; N] {
    times(lists, done)
}

fn times<G: Group, const N: usize>(
    lists: [&[Fr]; N],
    done: &(dyn Fn(usize) + Sync),
) -> [Vec<Affine<G>>; N] {
    fn on<G: Group, const N: usize>(
        backend: impl Backend,
        lists: [&[Fr]; N],
        done: &(dyn Fn(usize) + Sync),
    ) -> [Vec<Affine<G>>; N] {
        let table = GeneratorTable::new(backend);
        lists.map(|scalars| table.multiply(scalars, done))
    }
    with_backend!(|backend| on(backend, lists, done))
}
