//! Weighs buckets by their digits, with two additions for each.
//!
//! A digit's low bits name its bucket's column, and its high bits the row. Only the few sums of the
//! rows and columns then have to be weighed, which is done bit by bit.

use super::group::Group;
use super::lists::{Entry, EntrySource, Lists};
use super::sums::Sums;
use crate::backend::Backend;

/// Sums, for each of `sets` sets of buckets and each bit of a digit, the buckets in which that bit
/// is set.
pub fn sum_by_bit<G: Group, B: Backend>(
    buckets: &Sums<G, B>,
    width: usize,
    sets: usize,
) -> Sums<G, B> {
    let grid = Grid { width, low: width / 2 };
    let lines =
        Sums::of(&buckets.points, &Lists::collect(sets * grid.lines(), &IntoLines(grid, buckets)));
    Sums::of(&lines.points, &Lists::collect(sets * width, &IntoBits(grid, &lines)))
}

#[derive(Clone, Copy)]
struct Grid {
    width: usize,
    low: usize,
}

impl Grid {
    fn columns(self) -> usize {
        1 << self.low
    }

    /// The number of columns and rows together. The columns are numbered first.
    fn lines(self) -> usize {
        self.columns() + (1 << (self.width - self.low))
    }
}

struct IntoLines<'a, G, B>(Grid, &'a Sums<G, B>);

impl<G: Group, B: Backend> EntrySource for IntoLines<'_, G, B> {
    #[inline(always)]
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let Self(grid, buckets) = *self;
        for (bucket, place) in buckets.iter() {
            let set = bucket >> (grid.width - 1);
            let digit = bucket % (1 << (grid.width - 1)) + 1;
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

impl<G: Group, B: Backend> EntrySource for IntoBits<'_, G, B> {
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let Self(grid, lines) = *self;
        for (line, place) in lines.iter() {
            let set = line / grid.lines();
            let line = line % grid.lines();
            let weight = line.checked_sub(grid.columns()).map_or(line, |row| row << grid.low);
            for bit in (0..grid.width).filter(|bit| weight >> bit & 1 == 1) {
                put(set * grid.width + bit, place << 1);
            }
        }
    }
}
