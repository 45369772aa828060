//! Multi-scalar multiplication with fixed bases.
//!
//! A scalar is cut into signed digits, and each digit puts a point into the bucket of its size.
//! A table holds every base times the weight of every digit, so that all digits share one set of
//! buckets and nothing is doubled. A smaller table holds every k-th weight and needs k sets. With no
//! table at all, that is Pippenger's method.

mod block;
mod columns;
mod digits;
mod generator;
mod grid;
mod group;
mod lists;
mod merge;
mod points;
mod sums;
#[cfg(test)]
pub mod tests;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{AdditiveGroup, BigInt};
pub use columns::{Row, sum_columns};
use digits::{Digits, Plan};
pub use generator::GeneratorTable;
pub use group::Group;
use lists::Lists;
use points::Points;
use rayon::prelude::*;
use sums::Sums;

use crate::backend::{Backend, Line};

/// A scalar as an integer below the group's order.
pub type Scalar = BigInt<4>;

/// The number of buckets up to which sets of them are filled together.
const BUCKETS_AT_ONCE: usize = 8192;

/// The fixed points of a multi-scalar multiplication, ready to be multiplied.
pub struct Bases<G, B> {
    table: Points<G, B>,
    plan: Plan,
    /// Which scalar goes with each base. Bases that are the identity are left out.
    scalar_at: Vec<u32>,
}

impl<G: Group, B: Backend> Bases<G, B> {
    /// Prepares bases, without a table.
    pub fn new<'a>(backend: B, bases: impl Iterator<Item = &'a Affine<G>> + Clone) -> Self {
        let present = (0..).zip(bases).filter(|(_, base)| !base.is_zero());
        let scalar_at: Vec<u32> = present.clone().map(|(at, _)| at).collect();
        let table = Points::import(backend, present.map(|(_, base)| base));
        Self { table, plan: Plan::best(scalar_at.len(), 1), scalar_at }
    }

    /// The bytes of the best table with at most `rows` points for each base.
    pub fn table_bytes(&self, rows: usize) -> usize {
        let bases = self.scalar_at.len();
        bases * (Plan::best(bases, rows).rows() * G::DEGREE * size_of::<Line>() + size_of::<u32>())
    }

    /// Builds the best table with at most `rows` points for each base. These bases must have none
    /// yet.
    pub fn with_table(&self, rows: usize) -> Self {
        let plan = Plan::best(self.scalar_at.len(), rows);
        let table = self.table.multiples(plan.rows(), plan.width * plan.sets);
        Self { table, plan, scalar_at: self.scalar_at.clone() }
    }

    /// The sum of each base times its scalar.
    pub fn multiply(&self, scalars: &[Scalar]) -> Projective<G> {
        let Plan { width, sets } = self.plan;
        let at_once = (BUCKETS_AT_ONCE / self.plan.buckets()).max(1);
        let firsts = (0..sets).into_par_iter().step_by(at_once);
        let by_bit: Vec<Affine<G>> = firsts
            .flat_map_iter(|first| self.sum_by_bit(scalars, first..sets.min(first + at_once)))
            .collect();
        debug_assert_eq!(by_bit.len(), width * sets);
        by_bit.iter().rev().fold(Projective::ZERO, |sum, point| sum.double() + point)
    }

    /// Returns, for some sets of buckets, the point that each bit of their digits weighs.
    fn sum_by_bit(&self, scalars: &[Scalar], sets: std::ops::Range<usize>) -> Vec<Affine<G>> {
        let width = self.plan.width;
        let count = sets.len();
        let digits = Digits { plan: self.plan, scalar_at: &self.scalar_at, scalars, sets };
        let buckets = self.table.backend.run(
            #[inline(always)]
            || Lists::collect(count * self.plan.buckets(), &digits),
        );
        let buckets = Sums::of(&self.table, &buckets);

        let bits = grid::sum_by_bit(&buckets, width, count);
        let mut by_bit = vec![Affine::identity(); count * width];
        for (bit, place) in bits.iter() {
            by_bit[bit] = bits.points.get(place as usize);
        }
        by_bit
    }
}
