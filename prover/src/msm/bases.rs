//! The fixed points of a multi-scalar multiplication, with their table.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::AdditiveGroup;
use rayon::prelude::*;

use super::digits::{Digits, Plan, Scalar, Terms};
use super::grid;
use super::group::Group;
use super::lists::Lists;
use super::points::Points;
use super::sums::Sums;
use crate::backend::{Backend, Line};
use crate::tables::Tabled;

/// The number of buckets up to which sets of them are filled together.
const BUCKETS_AT_ONCE: usize = 2048;

/// Bases with arkworks' digits, as they are collected.
pub struct RawBases<G> {
    lines: Vec<Line>,
    scalar_at: Vec<u32>,
    count: usize,
    group: PhantomData<G>,
}

impl<G: Group> RawBases<G> {
    /// Makes room for so many bases.
    pub fn new(capacity: usize) -> Self {
        let lines = Vec::with_capacity(capacity * G::DEGREE);
        Self { lines, scalar_at: Vec::with_capacity(capacity), count: 0, group: PhantomData }
    }

    /// The number of bases so far.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds a base by its lines, which are all zero for the identity.
    #[inline]
    pub fn push(&mut self, lines: &[Line]) {
        if lines.iter().any(|line| line.0.as_flattened().iter().any(|word| *word != 0)) {
            self.lines.extend_from_slice(lines);
            self.scalar_at.push(self.count as u32);
        }
        self.count += 1;
    }

    pub fn push_point(&mut self, point: &Affine<G>) {
        if !point.is_zero() {
            self.lines.extend(G::lines(point));
            self.scalar_at.push(self.count as u32);
        }
        self.count += 1;
    }
}

/// Bases that are ready to be multiplied.
pub struct Bases<G, B> {
    points: Points<G, B>,
    /// Which scalar goes with each point. Bases that are the identity are left out.
    scalar_at: Vec<u32>,
    /// The lines of the table while it is built.
    growing: Mutex<Vec<Line>>,
    table: OnceLock<(Points<G, B>, Plan)>,
}

impl<G: Group, B: Backend> Bases<G, B> {
    /// Prepares bases, without a table.
    pub fn new<'a>(backend: B, bases: impl ExactSizeIterator<Item = &'a Affine<G>>) -> Self {
        let mut raw = RawBases::new(bases.len());
        bases.for_each(|base| raw.push_point(base));
        Self::of(backend, raw)
    }

    /// Prepares bases that were collected, without a table.
    pub fn of(backend: B, RawBases { mut lines, scalar_at, .. }: RawBases<G>) -> Self {
        lines.shrink_to(lines.len() * 5 / 4);
        let points = Points::from_lines(backend, lines);
        Self { points, scalar_at, growing: Mutex::default(), table: OnceLock::new() }
    }

    /// The number of the first base that is not on the curve.
    pub fn first_off_curve(&self) -> Option<usize> {
        self.points.first_off_curve().map(|at| self.scalar_at[at] as usize)
    }

    /// The sum of each base times its scalar.
    pub fn multiply(&self, scalars: &[Scalar]) -> Projective<G> {
        let (points, plan) = match self.table.get() {
            Some((table, plan)) => (table, *plan),
            None => (&self.points, Plan::best(Terms::count_wide(&self.scalar_at, scalars), 1)),
        };
        let terms = Terms::sort(plan, &self.scalar_at, scalars);
        // Each thread gets as many tasks, and each task about as many sets.
        let tasks = (plan.sets * plan.buckets()).div_ceil(BUCKETS_AT_ONCE);
        let tasks = tasks.next_multiple_of(rayon::current_num_threads()).min(plan.sets);
        let sets_of = |task: usize| task * plan.sets / tasks..(task + 1) * plan.sets / tasks;
        let by_bit: Vec<Affine<G>> = (0..tasks)
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(|task| sum_by_bit(points, &terms, sets_of(task)))
            .collect();
        debug_assert_eq!(by_bit.len(), plan.width * plan.sets);
        by_bit.iter().rev().fold(Projective::ZERO, |sum, point| sum.double() + point)
    }
}

/// Returns, for some sets of buckets, the point that each bit of their digits weighs.
fn sum_by_bit<G: Group, B: Backend>(
    points: &Points<G, B>,
    terms: &Terms<'_>,
    sets: Range<usize>,
) -> Vec<Affine<G>> {
    let plan = terms.plan;
    let count = sets.len();
    let digits = Digits { terms, sets };
    let buckets = points.backend.run(
        #[inline(always)]
        || Lists::collect(count * plan.buckets(), &digits),
    );
    let buckets = Sums::of(points, &buckets);

    let bits = grid::sum_by_bit(&buckets, plan.width, count);
    let mut by_bit = vec![Affine::identity(); count * plan.width];
    for (bit, place) in bits.iter() {
        by_bit[bit] = bits.points.get(place as usize);
    }
    by_bit
}

impl<G: Group, B: Backend> Tabled for Bases<G, B> {
    fn table_bytes(&self, rows: usize) -> usize {
        let bases = self.points.len();
        (bases * G::DEGREE * size_of::<Line>()).saturating_mul(Plan::best(bases, rows).rows())
    }

    fn grow_tables(&self, rows: usize, bases: usize) -> bool {
        let mut lines = self.growing.lock().unwrap_or_else(PoisonError::into_inner);
        if self.table.get().is_some() {
            return false;
        }
        let total = self.points.len();
        let plan = Plan::best(total, rows);
        let lines_each = plan.rows() * G::DEGREE;
        let first = lines.len() / lines_each;
        let end = first + (bases / G::DEGREE).min(total - first);
        // A browser may grant less memory than the budget. Proofs then go on without this table.
        if lines.try_reserve_exact((total - first) * lines_each).is_err() {
            return false;
        }
        self.points.append_multiples(first..end, plan.rows(), plan.width * plan.sets, &mut lines);
        if end == total {
            self.table.get_or_init(|| (self.points.with_lines(std::mem::take(&mut lines)), plan));
        }
        end < total
    }
}
