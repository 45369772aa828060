//! Cuts scalars into signed digits.

use std::ops::Range;

use ark_ff::BigInt;

use super::lists::{Entry, EntrySource};

/// A scalar as an integer below the group's order.
pub type Scalar = BigInt<4>;

/// The number of bits that digits cover: a scalar's 254, and one for the last digit's carry.
const BITS: usize = 255;
const BATCH: usize = 64;

/// How scalars are cut up.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The number of bits in a digit.
    pub width: usize,
    /// The number of sets of buckets.
    pub sets: usize,
}

impl Plan {
    /// The cheapest plan for a table of at most `rows` points for each base.
    pub fn best(bases: usize, rows: usize) -> Self {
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

    /// The number of points in the table for each base.
    pub fn rows(self) -> usize {
        self.digits().div_ceil(self.sets)
    }

    /// The number of buckets in a set: one for each size of digit, from 1 to half the radix.
    pub fn buckets(self) -> usize {
        1 << (self.width - 1)
    }
}

/// The bases of one sum, by the size of their scalars. Those whose scalar is zero are left out.
pub struct Terms<'a> {
    pub plan: Plan,
    /// Which scalar goes with each base.
    scalar_at: &'a [u32],
    scalars: &'a [Scalar],
    /// The bases whose scalar is its own only digit. Most values of many circuits are bits.
    short: Vec<u32>,
    wide: Vec<u32>,
}

impl<'a> Terms<'a> {
    /// Counts the scalars that have digits in most sets of buckets, whatever the plan.
    pub fn count_wide(scalar_at: &[u32], scalars: &[Scalar]) -> usize {
        scalar_at.iter().filter(|&&at| !matches!(scalars[at as usize].0, [..4, 0, 0, 0])).count()
    }

    pub fn sort(plan: Plan, scalar_at: &'a [u32], scalars: &'a [Scalar]) -> Self {
        let mut terms = Self { plan, scalar_at, scalars, short: Vec::new(), wide: Vec::new() };
        for (base, &at) in (0..).zip(scalar_at) {
            match scalars[at as usize].0 {
                [0, 0, 0, 0] => {}
                [small, 0, 0, 0] if small < plan.buckets() as u64 => terms.short.push(base),
                _ => terms.wide.push(base),
            }
        }
        terms
    }

    /// A base's scalar, and the entry for the first point of its table.
    #[inline(always)]
    fn get(&self, base: u32, rows: usize) -> ([u64; 4], Entry) {
        (self.scalars[self.scalar_at[base as usize] as usize].0, base * rows as u32 * 2)
    }
}

/// Sends each digit of some sets to its bucket.
pub struct Digits<'a> {
    pub terms: &'a Terms<'a>,
    pub sets: Range<usize>,
}

impl EntrySource for Digits<'_> {
    #[inline(always)]
    fn each(&self, mut put: impl FnMut(usize, Entry)) {
        let terms = self.terms;
        let Plan { width, sets } = terms.plan;
        let rows = terms.plan.rows();
        let buckets = terms.plan.buckets();
        if self.sets.start == 0 {
            for &base in &terms.short {
                let ([size, ..], entry) = terms.get(base, rows);
                put(size as usize - 1, entry);
            }
        }
        let mut batch = Batch { limbs: [[0; BATCH]; 5], entries: [0; BATCH], count: 0 };
        for chunk in terms.wide.chunks(BATCH) {
            batch.count = 0;
            for &base in chunk {
                let (limbs, entry) = terms.get(base, rows);
                batch.push(limbs, entry);
            }
            for (set, first_bucket) in self.sets.clone().zip((0..).step_by(buckets)) {
                for (row, bit) in (0..).zip((set * width..BITS).step_by(width * sets)) {
                    let [sizes, entries] = batch.digits(bit, width, row);
                    for (&size, &entry) in sizes[..batch.count].iter().zip(&entries) {
                        if size != 0 {
                            put(first_bucket + size as usize - 1, entry);
                        }
                    }
                }
            }
        }
    }
}

/// Some scalars, doubled and limb by limb, so that the compiler cuts them with vector instructions.
struct Batch {
    limbs: [[u64; BATCH]; 5],
    /// The entry for the first point in each scalar's table.
    entries: [Entry; BATCH],
    count: usize,
}

impl Batch {
    #[inline(always)]
    fn push(&mut self, [a, b, c, d]: [u64; 4], entry: Entry) {
        let doubled = [a << 1, b << 1 | a >> 63, c << 1 | b >> 63, d << 1 | c >> 63];
        for (limbs, limb) in self.limbs.iter_mut().zip(doubled) {
            limbs[self.count] = limb;
        }
        self.entries[self.count] = entry;
        self.count += 1;
    }

    /// The size of each digit at `bit`, and its entry in table row `row`.
    ///
    /// In Booth's recoding a digit is its own bits and the one below, read as a signed number,
    /// halved and rounded. So no digit depends on another.
    #[inline(always)]
    fn digits(&self, bit: usize, width: usize, row: u32) -> [[u32; BATCH]; 2] {
        let low = &self.limbs[bit / 64];
        let high = &self.limbs[bit / 64 + 1];
        let shift = bit % 64;
        let mut sizes = [0; BATCH];
        let mut entries = self.entries;
        for at in 0..BATCH {
            let window = (low[at] >> shift | high[at] << 1 << (63 - shift)) as i32;
            let digit = ((window << (31 - width) >> (31 - width)) + 1) >> 1;
            sizes[at] = digit.unsigned_abs();
            entries[at] += 2 * row + Entry::from(digit < 0);
        }
        [sizes, entries]
    }
}
