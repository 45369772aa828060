//! Sums many lists of points at once, which is all that a multi-scalar multiplication does.
//!
//! Long lists are cut into pieces, and pieces are sorted by length so that a block of them runs in
//! step.

use rayon::prelude::*;

use super::block::{Block, Piece};
use super::group::Group;
use super::lists::Lists;
use super::points::Points;
use crate::backend::Backend;

/// The number of G1 lists in a block: enough to make the inversion cheap, few enough for the L2
/// cache.
const BLOCK: usize = 2048;
/// The place that marks a sum as the identity.
const IDENTITY: u32 = u32::MAX;

/// The sum of each list.
pub struct Sums<G, B> {
    pub points: Points<G, B>,
    places: Vec<u32>,
}

impl<G: Group, B: Backend> Sums<G, B> {
    pub fn of(points: &Points<G, B>, lists: &Lists) -> Self {
        let limit = piece_limit(lists);
        let (pieces, places) = cut_and_sort(lists, limit);
        let mut sums = points.blank(pieces.len());
        let size = pieces.len().div_ceil(pieces.len().div_ceil(BLOCK / G::DEGREE).max(1));
        let size = size.next_multiple_of(B::WIDTH).max(1);
        let blocks = pieces.par_chunks(size).zip(sums.lines.par_chunks_mut(size * G::DEGREE));
        let is_identity: Vec<Vec<bool>> = blocks
            .with_max_len(1)
            .map(|(pieces, sums)| Block { points, entries: &lists.entries, pieces }.sum(sums))
            .collect();
        let is_identity = is_identity.concat();
        let present = |&place: &u32| (!is_identity[place as usize]).then_some(place);

        // `places` now lists every piece, list by list. Lists of several pieces go round again.
        let mut rest = &places[..];
        let mut partial_sums = Lists::empty();
        let mut split_lists = Vec::new();
        let mut whole = Vec::with_capacity(lists.len());
        for (list, (_, length)) in lists.spans().enumerate() {
            let count = if length <= limit { length.min(1) } else { length.div_ceil(limit) };
            let own;
            (own, rest) = rest.split_at(count as usize);
            whole.push(own.first().and_then(present).unwrap_or(IDENTITY));
            if own.len() > 1 {
                partial_sums.push(own.iter().filter_map(present).map(|place| place << 1));
                split_lists.push((list, own[0]));
            }
        }
        if !split_lists.is_empty() {
            let joined = Self::of(&sums, &partial_sums);
            // A list's sum takes the place of its first piece.
            for ((list, first), place) in split_lists.into_iter().zip(joined.places) {
                whole[list] = if place == IDENTITY { IDENTITY } else { first };
                if place != IDENTITY {
                    sums.copy(first as usize, &joined.points, place as usize);
                }
            }
        }
        Self { points: sums, places: whole }
    }

    /// Each list whose sum is not the identity, with that sum's index in [`Self::points`].
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        self.places.iter().copied().enumerate().filter(|&(_, place)| place != IDENTITY)
    }
}

/// Chooses the most entries that a piece may have. A step costs an inversion however few lists it
/// has. So pieces are short enough to fill a block, and not much longer than most lists.
fn piece_limit(lists: &Lists) -> u32 {
    let total = lists.entries.len();
    let filled = lists.spans().filter(|span| span.1 > 0).count();
    (total / (BLOCK / 2)).min(2 * total / filled.max(1) + 8).clamp(4, 256) as u32
}

/// Cuts the lists into pieces. Returns those, longest first, and where each went, in the order of
/// the lists.
fn cut_and_sort(lists: &Lists, limit: u32) -> (Vec<Piece>, Vec<u32>) {
    let mut pieces = Vec::with_capacity(lists.len());
    let mut next = vec![0; limit as usize + 1];
    for (mut start, mut left) in lists.spans() {
        while left > 0 {
            let length = left.min(limit);
            pieces.push(Piece { start, length });
            next[length as usize] += 1;
            start += length;
            left -= length;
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
