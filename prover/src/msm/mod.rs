//! Multi-scalar multiplication with fixed bases.
//!
//! A scalar is cut into signed digits, and each digit puts a point into the bucket of its size.
//! A table holds every base times the weight of every digit, so that all digits share one set of
//! buckets and nothing is doubled. A smaller table holds every k-th weight and needs k sets. With no
//! table at all, that is Pippenger's method.

mod group;
mod lists;
mod points;
mod sums;
#[cfg(test)]
mod tests;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{AdditiveGroup, BigInt};
pub use group::Group;
use lists::{Entry, Lists, Source};
use points::Points;
use rayon::prelude::*;
use sums::Sums;

use crate::backend::{Backend, Line};

/// A scalar as an integer below the group's order.
pub type Scalar = BigInt<4>;

/// A scalar's 254 bits, and one for the last digit's carry.
const BITS: usize = 255;
/// Sets of buckets are filled together until they have this many.
const BUCKETS_AT_ONCE: usize = 8192;

/// How scalars are cut up.
#[derive(Clone, Copy, Debug)]
struct Plan {
    /// The bits in a digit.
    width: usize,
    /// The sets of buckets.
    sets: usize,
}

impl Plan {
    /// The cheapest plan for a table of at most `rows` points for each base.
    fn best(bases: usize, rows: usize) -> Self {
        // Entries and list bounds are 32 bits.
        let rows = rows.clamp(1, (1 << 30) / bases.max(1));
        let plans = (3..=20).map(|width| Self { width, sets: BITS.div_ceil(width).div_ceil(rows) });
        // Summing up a bucket takes two additions less the one that its first point saved, and
        // storing, sorting and loading it about as much again.
        let cost = |plan: &Self| plan.digits() * bases + plan.sets * plan.buckets() * 5 / 2;
        plans.min_by_key(cost).expect("there are plans")
    }

    fn digits(self) -> usize {
        BITS.div_ceil(self.width)
    }

    fn rows(self) -> usize {
        self.digits().div_ceil(self.sets)
    }

    /// One for each size of digit, from 1 to half the radix.
    fn buckets(self) -> usize {
        1 << (self.width - 1)
    }
}

/// Bases, ready to be multiplied.
pub struct Bases<G, B> {
    table: Points<G, B>,
    plan: Plan,
    /// Which scalar goes with each base. Bases that are the identity are left out.
    scalar_at: Vec<u32>,
}

impl<G: Group, B: Backend> Bases<G, B> {
    /// Bases without a table.
    pub fn new<'a>(backend: B, bases: impl Iterator<Item = &'a Affine<G>> + Clone) -> Self {
        let present = (0..).zip(bases).filter(|(_, base)| !base.is_zero());
        let scalar_at: Vec<u32> = present.clone().map(|(at, _)| at).collect();
        let table = Points::import(backend, present.map(|(_, base)| base));
        Self { table, plan: Plan::best(scalar_at.len(), 1), scalar_at }
    }

    /// The size of the best table with at most `rows` points for each base.
    pub fn table_bytes(&self, rows: usize) -> usize {
        let bases = self.scalar_at.len();
        bases * (Plan::best(bases, rows).rows() * G::DEGREE * size_of::<Line>() + size_of::<u32>())
    }

    /// These bases, which have no table yet, with that one.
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

    /// For some sets of buckets, the point that each bit of their digits weighs.
    fn sum_by_bit(&self, scalars: &[Scalar], sets: std::ops::Range<usize>) -> Vec<Affine<G>> {
        let (width, count) = (self.plan.width, sets.len());
        let digits = Digits { plan: self.plan, scalar_at: &self.scalar_at, scalars, sets };
        let buckets = Sums::of(&self.table, &Lists::collect(count * self.plan.buckets(), &digits));

        let grid = Grid { width, low: width / 2 };
        let lines = Lists::collect(count * grid.lines(), &IntoLines(grid, &buckets));
        let lines = Sums::of(&buckets.points, &lines);
        let bits = Sums::of(&lines.points, &Lists::collect(count * width, &IntoBits(grid, &lines)));

        let mut by_bit = vec![Affine::identity(); count * width];
        bits.iter().for_each(|(bit, place)| by_bit[bit] = bits.points.get(place as usize));
        by_bit
    }
}

/// Sends each digit of some sets to its bucket.
struct Digits<'a> {
    plan: Plan,
    scalar_at: &'a [u32],
    scalars: &'a [Scalar],
    sets: std::ops::Range<usize>,
}

impl Source for Digits<'_> {
    /// Booth's recoding: a digit depends only on its own bits and the one below.
    #[inline(always)]
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let Plan { width, sets } = self.plan;
        let (rows, buckets) = (self.plan.rows(), self.plan.buckets());
        for (base, &at) in self.scalar_at.iter().enumerate() {
            let [a, b, c, d] = self.scalars[at as usize].0;
            // The scalar from bit 8 on, with room for reading eight bytes anywhere in it.
            let mut bytes = [0; 48];
            for (limb, target) in [a, b, c, d].iter().zip(bytes[1..].as_chunks_mut().0) {
                *target = limb.to_le_bytes();
            }
            let end = if b | c | d == 0 { 65 - a.leading_zeros() as usize } else { BITS };
            for (set, first_bucket) in self.sets.clone().zip((0..).step_by(buckets)) {
                let (mut bit, mut point) = (set * width, base * rows);
                while bit < end {
                    let window = bytes[((bit + 7) / 8).min(40)..].first_chunk().map_or(0, |eight| u64::from_le_bytes(*eight));
                    // The digit's bits and the one below, as a signed number, halved and rounded.
                    let signed = (window << (63 - width - (bit + 7) % 8)).cast_signed() >> (63 - width);
                    let digit = (signed + 1) >> 1;
                    if digit != 0 {
                        let entry = (point as Entry) << 1 | Entry::from(digit < 0);
                        put(first_bucket + digit.unsigned_abs() as usize - 1, entry);
                    }
                    (bit, point) = (bit + width * sets, point + 1);
                }
            }
        }
    }
}

/// Buckets as a grid: a digit's low bits name its column, and its high bits its row. Weighing the
/// sums of the rows and columns takes only two additions for each bucket.
#[derive(Clone, Copy)]
struct Grid {
    width: usize,
    low: usize,
}

impl Grid {
    fn columns(self) -> usize {
        1 << self.low
    }

    /// The columns, and then the rows.
    fn lines(self) -> usize {
        self.columns() + (1 << (self.width - self.low))
    }
}

struct IntoLines<'a, G, B>(Grid, &'a Sums<G, B>);

impl<G: Group, B: Backend> Source for IntoLines<'_, G, B> {
    #[inline(always)]
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let Self(grid, buckets) = *self;
        for (bucket, place) in buckets.iter() {
            let (set, digit) = (bucket >> (grid.width - 1), bucket % (1 << (grid.width - 1)) + 1);
            let (column, row) = (digit % grid.columns(), digit >> grid.low);
            if column > 0 {
                put(set * grid.lines() + column, place << 1);
            }
            if row > 0 {
                put(set * grid.lines() + grid.columns() + row, place << 1);
            }
        }
    }
}

/// Sends each row and column to the bits that are set in its weight.
struct IntoBits<'a, G, B>(Grid, &'a Sums<G, B>);

impl<G: Group, B: Backend> Source for IntoBits<'_, G, B> {
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let Self(grid, lines) = *self;
        for (line, place) in lines.iter() {
            let (set, line) = (line / grid.lines(), line % grid.lines());
            let weight = line.checked_sub(grid.columns()).map_or(line, |row| row << grid.low);
            for bit in (0..grid.width).filter(|bit| weight >> bit & 1 == 1) {
                put(set * grid.width + bit, place << 1);
            }
        }
    }
}
