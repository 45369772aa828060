//! Sums many lists of points at once, which is all that a multi-scalar multiplication does.
//!
//! Each lane sums one list, in affine form. Lists are sorted by length, so that a block of them
//! runs in step, and each step shares one inversion. Long lists are cut into pieces first.

use ark_bn254::Fq;
use ark_ec::short_weierstrass::Projective;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;
use rayon::prelude::*;

use super::group::{Base, Coordinate, Group, chord};
use super::lists::{Entry, Lists};
use super::points::Points;
use crate::backend::{Backend, Line, MAX_WIDTH};

/// The lists of G1 in a block: enough to make the inversion cheap, few enough for the L2 cache.
const BLOCK: usize = 2048;
/// Marks a sum that is the identity.
const NOTHING: u32 = u32::MAX;

/// The sum of each list.
pub struct Sums<G, B> {
    pub points: Points<G, B>,
    places: Vec<u32>,
}

impl<G: Group, B: Backend> Sums<G, B> {
    pub fn of(points: &Points<G, B>, lists: &Lists) -> Self {
        let limit = piece_limit(lists);
        let (pieces, mut places) = cut_and_sort(lists, limit);
        let mut sums = points.blank(pieces.len());
        let size = pieces.len().div_ceil(pieces.len().div_ceil(BLOCK / G::DEGREE).max(1));
        let size = size.next_multiple_of(B::WIDTH).max(1);
        let blocks = pieces.par_chunks(size).zip(sums.lines.par_chunks_mut(size * G::DEGREE));
        let vanished: Vec<Vec<bool>> = blocks
            .with_max_len(1)
            .map(|(pieces, sums)| Block { points, entries: &lists.entries, pieces }.sum(sums))
            .collect();
        let vanished = vanished.concat();
        places.iter_mut().filter(|place| vanished[**place as usize]).for_each(|place| *place = NOTHING);

        // `places` now lists every piece, list by list. Lists of several pieces go round again.
        let (mut rest, mut again, mut owners) = (&places[..], Lists::empty(), Vec::new());
        let mut whole = Vec::with_capacity(lists.len());
        for (list, (_, length)) in lists.spans().enumerate() {
            let own;
            (own, rest) = rest.split_at(if length <= limit { length.min(1) } else { length.div_ceil(limit) } as usize);
            whole.push(own.first().copied().unwrap_or(NOTHING));
            if own.len() > 1 {
                again.push(own.iter().filter(|&&place| place != NOTHING).map(|place| place << 1));
                owners.push(list);
            }
        }
        if !owners.is_empty() {
            let (joined, offset) = (Self::of(&sums, &again), sums.len() as u32);
            for (list, place) in owners.into_iter().zip(joined.places) {
                whole[list] = place.saturating_add(offset);
            }
            sums.lines.extend(joined.points.lines);
        }
        Self { points: sums, places: whole }
    }

    /// Each list whose sum is not the identity, with that sum's index in [`Self::points`].
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        self.places.iter().copied().enumerate().filter(|&(_, place)| place != NOTHING)
    }
}

/// A list, or a part of one.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    length: u32,
}

/// A step costs an inversion however few lists it has. So pieces are short enough to fill a block,
/// and not much longer than most lists.
fn piece_limit(lists: &Lists) -> u32 {
    let (total, filled) = (lists.entries.len(), lists.spans().filter(|span| span.1 > 0).count());
    (total / (BLOCK / 2)).min(2 * total / filled.max(1) + 8).clamp(4, 256) as u32
}

/// The pieces, longest first; and where each went, in the order of the lists.
fn cut_and_sort(lists: &Lists, limit: u32) -> (Vec<Piece>, Vec<u32>) {
    let mut pieces = Vec::with_capacity(lists.len());
    let mut next = vec![0; limit as usize + 1];
    for (mut start, mut left) in lists.spans() {
        while left > 0 {
            let length = left.min(limit);
            pieces.push(Piece { start, length });
            next[length as usize] += 1;
            (start, left) = (start + length, left - length);
        }
    }
    let mut longer = 0;
    for count in next.iter_mut().rev() {
        longer += std::mem::replace(count, longer);
    }
    let mut sorted = vec![Piece::default(); pieces.len()];
    let place = |piece: &Piece| {
        let place = next[piece.length as usize];
        next[piece.length as usize] += 1;
        sorted[place as usize] = *piece;
        place
    };
    let places = pieces.iter().map(place).collect();
    (sorted, places)
}

/// Pieces that are summed in step, longest first.
struct Block<'a, G, B> {
    points: &'a Points<G, B>,
    entries: &'a [Entry],
    pieces: &'a [Piece],
}

/// An addition that waits for the inversion.
struct Pending<G: Group, B: Backend> {
    other_x: G::Coordinate<B>,
    slope: G::Deferred<B>,
}

impl<G: Group, B: Backend> Block<'_, G, B> {
    /// Stores the sums, and tells for each whether it is the identity.
    fn sum(&self, sums: &mut [Line]) -> Vec<bool> {
        let mut spoiled = vec![false; self.pieces.len()];
        self.points.backend.run(
            #[inline(always)]
            || self.sum_in_step(sums, &mut spoiled),
        );
        // A chord does not exist between equal or opposite points. That is rare, so arkworks
        // simply sums such a piece again.
        let pieces = self.pieces.iter().zip(sums.chunks_mut(G::DEGREE));
        for (spoiled, (piece, lines)) in spoiled.iter_mut().zip(pieces).filter(|(spoiled, _)| **spoiled) {
            let entries = &self.entries[piece.start as usize..][..piece.length as usize];
            let signed = |&entry: &Entry| {
                let point = self.points.get(entry as usize >> 1);
                if entry & 1 == 1 { -point } else { point }
            };
            let sum = entries.iter().map(signed).sum::<Projective<G>>().into_affine();
            for (line, Line(digits)) in lines.iter_mut().zip(G::lines(&sum)) {
                line.0 = digits.map(|digits| B::encode(Fq::new_unchecked(ark_ff::BigInt(digits))));
            }
            *spoiled = sum.is_zero();
        }
        spoiled
    }

    #[inline(always)]
    fn sum_in_step(&self, sums: &mut [Line], spoiled: &mut [bool]) {
        let backend = self.points.backend;
        let one = backend.lanes(|_| Fq::ONE);
        let (mut now, mut next) = (Vec::new(), Vec::new());
        let mut active = self.column(0, &mut now);
        let mut upcoming = self.column(1, &mut next);

        let mut totals = Vec::with_capacity(now.len() / B::WIDTH);
        for (at, entries) in now.chunks_exact(B::WIDTH).enumerate() {
            self.prefetch(&next, at);
            totals.push(self.load(entries));
        }
        let mut pending: Vec<Pending<G, B>> = Vec::with_capacity(next.len() / B::WIDTH);
        for step in 2.. {
            self.store(&totals, upcoming..active, sums);
            if upcoming == 0 {
                return;
            }
            std::mem::swap(&mut now, &mut next);
            (active, upcoming) = (upcoming, self.column(step, &mut next));

            let mut inverse = loop {
                let mut product = one;
                pending.clear();
                for (&[x, y], entries) in totals.iter().zip(now.chunks_exact(B::WIDTH)) {
                    let [other_x, other_y] = self.load(entries);
                    let slope = G::defer::<B>(other_y.loose_sub(y), other_x.loose_sub(x), &mut product);
                    pending.push(Pending { other_x, slope });
                }
                match backend.invert(product) {
                    Some(inverse) => break inverse,
                    None => self.spoil(&mut totals, &now, one, &mut spoiled[..active]),
                }
            };
            for (at, (total, Pending { other_x, slope })) in totals.iter_mut().zip(&pending).enumerate().rev() {
                self.prefetch(&next, at);
                let slope = G::resolve::<B>(slope, other_x.loose_sub(total[0]), &mut inverse);
                *total = chord(slope, *total, *other_x);
            }
        }
    }

    /// Collects entry number `step` of the pieces that have one, and counts them. Spare lanes get
    /// some point, and compute nonsense that nobody reads.
    fn column(&self, step: u32, column: &mut Vec<Entry>) -> usize {
        let active = self.pieces.partition_point(|piece| piece.length > step);
        column.clear();
        column.extend(self.pieces[..active].iter().map(|piece| self.entries[(piece.start + step) as usize]));
        column.resize(active.next_multiple_of(B::WIDTH), column.last().copied().unwrap_or_default());
        active
    }

    #[inline(always)]
    fn load(&self, entries: &[Entry]) -> [G::Coordinate<B>; 2] {
        let entries = &entries[..B::WIDTH];
        let first = |lane: usize| (entries[lane] as usize >> 1) * G::DEGREE;
        let [x, y] = G::gather(self.points.backend, &self.points.lines, first);
        let mut negated = 0;
        for (lane, entry) in entries.iter().enumerate() {
            negated |= (entry & 1) << lane;
        }
        [x, y.negate(negated)]
    }

    #[inline(always)]
    fn prefetch(&self, column: &[Entry], at: usize) {
        for &entry in column.get(at * B::WIDTH..(at + 1) * B::WIDTH).unwrap_or_default() {
            for line in &self.points.lines[(entry as usize >> 1) * G::DEGREE..][..G::DEGREE] {
                self.points.backend.prefetch(line);
            }
        }
    }

    /// Stores the totals of the pieces that have just ended.
    #[inline(always)]
    fn store(&self, totals: &[[G::Coordinate<B>; 2]], ended: std::ops::Range<usize>, sums: &mut [Line]) {
        let mut lines = [Line::default(); 2 * MAX_WIDTH];
        let mut start = ended.start;
        while start < ended.end {
            let (at, lane) = (start / B::WIDTH, start % B::WIDTH);
            let length = (B::WIDTH - lane).min(ended.end - start);
            G::scatter::<B>(totals[at], &mut lines);
            sums[start * G::DEGREE..][..length * G::DEGREE]
                .copy_from_slice(&lines[lane * G::DEGREE..][..length * G::DEGREE]);
            start += length;
        }
    }

    /// Marks the lanes whose run is zero, and moves their totals so that it no longer is.
    #[inline(always)]
    fn spoil(&self, totals: &mut [[G::Coordinate<B>; 2]], column: &[Entry], one: Base<B>, spoiled: &mut [bool]) {
        for (at, ([x, _], entries)) in totals.iter_mut().zip(column.chunks_exact(B::WIDTH)).enumerate() {
            let zeros = self.points.backend.zeros(G::size::<B>(self.load(entries)[0].loose_sub(*x)));
            *x = x.select(zeros, G::shifted::<B>(*x, one));
            for (lane, spoiled) in spoiled[at * B::WIDTH..].iter_mut().take(B::WIDTH).enumerate() {
                *spoiled |= zeros >> lane & 1 == 1;
            }
        }
    }
}
