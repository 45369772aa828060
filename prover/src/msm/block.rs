//! Sums a block of lists in step: each lane sums one, in affine form, and each step shares one
//! inversion.

use ark_bn254::Fq;
use ark_ec::short_weierstrass::Projective;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;

use super::coordinate::{Coordinate, move_to_sum, sum_x};
use super::group::{BaseLanes, Group};
use super::lists::Entry;
use super::points::Points;
use crate::backend::{Backend, Line, MAX_WIDTH};

#[cfg(test)]
thread_local! {
    /// The number of pieces that this thread has summed on the slow path.
    pub static SLOW_SUMS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A run of entries: a list, or a part of one.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub start: u32,
    pub length: u32,
}

/// Pieces that are summed in step, longest first.
pub struct Block<'a, G, B> {
    pub points: &'a Points<G, B>,
    pub entries: &'a [Entry],
    pub pieces: &'a [Piece],
}

/// A block's entries, step by step. Spare lanes get point 0, and compute what nobody reads.
struct Steps {
    entries: Vec<Entry>,
    stride: usize,
    /// The number of pieces that take part in each step.
    active: Vec<usize>,
    lanes: usize,
}

impl Steps {
    fn new<G, B: Backend>(block: &Block<'_, G, B>) -> Self {
        let pieces = block.pieces;
        let count = |step| pieces.partition_point(|piece| piece.length > step);
        let active: Vec<usize> = (0..pieces[0].length).map(count).collect();
        // An odd number of cache lines keeps the steps in different cache sets.
        let stride = pieces.len().next_multiple_of(32) + 16;
        let mut entries = vec![0; stride * active.len()];
        for (at, piece) in pieces.iter().enumerate() {
            if let Some(later) = pieces.get(at + 12) {
                block.points.backend.prefetch(&block.entries[later.start as usize]);
                block
                    .points
                    .backend
                    .prefetch(&block.entries[(later.start + later.length - 1) as usize]);
            }
            let own = &block.entries[piece.start as usize..][..piece.length as usize];
            for (step, entry) in own.iter().enumerate() {
                entries[step * stride + at] = *entry;
            }
        }
        Self { entries, stride, active, lanes: B::WIDTH }
    }

    /// Returns a step's entries, padded to whole vectors, and how many of them are real.
    fn get(&self, step: usize) -> (&[Entry], usize) {
        let Some(&active) = self.active.get(step) else { return (&[], 0) };
        (&self.entries[step * self.stride..][..active.next_multiple_of(self.lanes)], active)
    }
}

/// An addition that waits for the inversion.
struct PendingAddition<G: Group, B: Backend> {
    other_x: G::Coordinate<B>,
    slope: G::Deferred<B>,
}

impl<G: Group, B: Backend> PendingAddition<G, B> {
    #[inline(always)]
    fn slope(&self, x: &G::Coordinate<B>, inverse: &mut BaseLanes<B>) -> G::Coordinate<B> {
        G::resolve::<B>(&self.slope, &self.other_x.loose_sub(x), inverse)
    }
}

impl<G: Group, B: Backend> Block<'_, G, B> {
    /// Stores the sums, and tells for each whether it is the identity.
    pub fn sum(&self, sums: &mut [Line]) -> Vec<bool> {
        let mut has_no_chord = vec![false; self.pieces.len()];
        self.points.backend.run(
            #[inline(always)]
            || self.sum_in_step(sums, &mut has_no_chord),
        );
        // A chord does not exist between equal or opposite points. That is rare, so arkworks
        // simply sums such a piece again.
        let pieces = self.pieces.iter().zip(sums.chunks_mut(G::DEGREE));
        let mut is_identity = vec![false; self.pieces.len()];
        for (at, (piece, lines)) in pieces.enumerate().filter(|&(at, _)| has_no_chord[at]) {
            #[cfg(test)]
            SLOW_SUMS.set(SLOW_SUMS.get() + 1);
            let entries = &self.entries[piece.start as usize..][..piece.length as usize];
            let signed = |&entry: &Entry| {
                let point = self.points.get(entry as usize >> 1);
                if entry & 1 == 1 { -point } else { point }
            };
            let sum = entries.iter().map(signed).sum::<Projective<G>>().into_affine();
            for (line, Line(digits)) in lines.iter_mut().zip(G::lines(&sum)) {
                line.0 = digits.map(|digits| B::encode(Fq::new_unchecked(ark_ff::BigInt(digits))));
            }
            is_identity[at] = sum.is_zero();
        }
        is_identity
    }

    #[inline(always)]
    fn sum_in_step(&self, sums: &mut [Line], has_no_chord: &mut [bool]) {
        let backend = self.points.backend;
        let one = backend.splat(Fq::ONE);
        let steps = Steps::new(self);

        let mut totals = Vec::with_capacity(self.pieces.len().div_ceil(B::WIDTH));
        let next = steps.get(1).0;
        for (at, entries) in steps.get(0).0.chunks_exact(B::WIDTH).enumerate() {
            self.prefetch(next, at);
            let [x, y] = &self.load(entries);
            totals.push([x.copied(), y.negate(Self::negated(entries)).copied()]);
        }
        let mut pending: Vec<PendingAddition<G, B>> = Vec::with_capacity(next.len() / B::WIDTH);
        for step in 1.. {
            let (now, active) = steps.get(step);
            let next = steps.get(step + 1).0;
            self.store(&totals, active..steps.get(step - 1).1, sums);
            if active == 0 {
                return;
            }
            let mut inverse = loop {
                let mut product = one;
                pending.clear();
                for ([x, y], entries) in totals.iter().zip(now.chunks_exact(B::WIDTH)) {
                    let [other_x, other_y] = &self.load(entries);
                    let rise = other_y.signed_sub(Self::negated(entries), y);
                    let slope = G::defer::<B>(&rise, &other_x.loose_sub(x), &mut product);
                    pending.push(PendingAddition { other_x: other_x.copied(), slope });
                }
                match backend.invert(&product) {
                    Some(inverse) => break inverse,
                    None => self.mark_missing_chords(
                        &mut totals,
                        now,
                        &one,
                        &mut has_no_chord[..active],
                    ),
                }
            };
            // Each slope is resolved in the middle of the addition before it, which would
            // otherwise wait for its own results.
            let last = pending.len() - 1;
            let mut slope = pending[last].slope(&totals[last][0], &mut inverse);
            for at in (0..=last).rev() {
                self.prefetch(next, at);
                let own_slope = slope.copied();
                let x = sum_x(&own_slope, &totals[at][0], &pending[at].other_x);
                if at > 0 {
                    slope = pending[at - 1].slope(&totals[at - 1][0], &mut inverse).copied();
                }
                move_to_sum(&mut totals[at], &own_slope, &x);
            }
        }
    }

    /// Loads a point for each lane.
    #[inline(always)]
    fn load(&self, entries: &[Entry]) -> [G::Coordinate<B>; 2] {
        let entries = &entries[..B::WIDTH];
        let first = |lane: usize| (entries[lane] as usize >> 1) * G::DEGREE;
        G::gather(self.points.backend, &self.points.lines, first)
    }

    /// A mask of the lanes whose point is to be negated.
    #[inline(always)]
    fn negated(entries: &[Entry]) -> u32 {
        let mut negated = 0;
        for (lane, entry) in entries[..B::WIDTH].iter().enumerate() {
            negated |= (entry & 1) << lane;
        }
        negated
    }

    #[inline(always)]
    fn prefetch(&self, step_entries: &[Entry], at: usize) {
        for &entry in step_entries.get(at * B::WIDTH..(at + 1) * B::WIDTH).unwrap_or_default() {
            for line in &self.points.lines[(entry as usize >> 1) * G::DEGREE..][..G::DEGREE] {
                self.points.backend.prefetch(line);
            }
        }
    }

    /// Stores the totals of the pieces that have just ended.
    #[inline(always)]
    fn store(
        &self,
        totals: &[[G::Coordinate<B>; 2]],
        ended: std::ops::Range<usize>,
        sums: &mut [Line],
    ) {
        let mut lines = [Line::default(); 2 * MAX_WIDTH];
        let mut start = ended.start;
        while start < ended.end {
            let (at, lane) = (start / B::WIDTH, start % B::WIDTH);
            let length = (B::WIDTH - lane).min(ended.end - start);
            G::scatter::<B>(&totals[at], &mut lines);
            sums[start * G::DEGREE..][..length * G::DEGREE]
                .copy_from_slice(&lines[lane * G::DEGREE..][..length * G::DEGREE]);
            start += length;
        }
    }

    /// Marks the lanes whose run is zero, and moves their totals so that it no longer is.
    #[inline(always)]
    fn mark_missing_chords(
        &self,
        totals: &mut [[G::Coordinate<B>; 2]],
        step_entries: &[Entry],
        one: &BaseLanes<B>,
        has_no_chord: &mut [bool],
    ) {
        for (at, ([x, _], entries)) in
            totals.iter_mut().zip(step_entries.chunks_exact(B::WIDTH)).enumerate()
        {
            let zeros =
                self.points.backend.zeros(&G::zero_test::<B>(&self.load(entries)[0].loose_sub(x)));
            *x = x.select(zeros, &G::shifted::<B>(x, one));
            for (lane, marked) in
                has_no_chord[at * B::WIDTH..].iter_mut().take(B::WIDTH).enumerate()
            {
                *marked |= zeros >> lane & 1 == 1;
            }
        }
    }
}
