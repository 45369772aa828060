//! Products of nine limbs as 17 columns, and their Montgomery reduction.
//!
//! A multiplication costs four instructions in WebAssembly on x86, and a subtraction half of one.
//! So two mixed terms take one product, as in Weimerskirch and Paar's form of Karatsuba:
//! `a_i·b_j + a_j·b_i = (a_i − a_j)(b_j − b_i) + a_i·b_i + a_j·b_j`. A column may wrap while it is
//! summed, but its true value is never negative, and is below 2^64.

use std::hint::black_box;

use super::register::{Register, Repeated, Wide};
use crate::backend::Modulus;

/// The number of bits in a limb.
pub const BITS: u32 = 29;
pub const MASK: u32 = (1 << BITS) - 1;

/// The limbs of a value, the lowest first.
pub type Limbs<R> = [R; 9];
/// For each power of 2^29, the sum of the products of limbs that have this weight.
pub type Columns<R> = [<R as Register>::Wide; 17];

/// Repeats a block for each number of a list. No compiler unrolls loops as large as these.
macro_rules! unrolled {
    ($at:ident in [$($number:literal)*] $block:block) => {$({
        let $at: usize = $number;
        $block
    })*};
}

/// Cuts a 256-bit integer into limbs.
pub const fn limbs_of(integer: [u64; 4]) -> [u32; 9] {
    let mut limbs = [0; 9];
    let mut bit = 0;
    while bit < 256 {
        limbs[bit / BITS as usize] |=
            ((integer[bit / 64] >> (bit % 64)) as u32 & 1) << (bit as u32 % BITS);
        bit += 1;
    }
    limbs
}

/// Multiplies two values whose limbs are below 2^30.
#[inline(always)]
pub fn product<R: Register>(a: &Limbs<R>, b: &Limbs<R>) -> Columns<R> {
    a[0].run(
        #[inline(always)]
        || {
            let zero = a[0].splat_wide(0);
            let mut columns = [zero; 17];
            let mut diagonal = [zero; 9];
            let mut diagonal_sum = zero;
            unrolled!(column in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] {
                if column < 9 {
                    diagonal[column % 9] = a[column % 9].wide_times(b[column % 9]);
                    diagonal_sum = diagonal_sum.add(diagonal[column % 9]);
                } else {
                    diagonal_sum = diagonal_sum.sub(diagonal[column % 9]);
                }
                let mut sum = diagonal_sum;
                for i in column.saturating_sub(8)..column.div_ceil(2) {
                    let j = column - i;
                    sum = sum.add(a[i].sub(a[j]).wide_times(b[j].sub(b[i])));
                }
                columns[column] = sum;
            });
            columns
        },
    )
}

/// Squares a value whose limbs are below 2^29, with each mixed term computed once.
#[inline(always)]
pub fn square<R: Register>(a: &Limbs<R>) -> Columns<R> {
    a[0].run(
        #[inline(always)]
        || {
            let mut columns = [a[0].splat_wide(0); 17];
            unrolled!(column in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] {
                let mut sum = columns[column];
                for i in column.saturating_sub(8)..column.div_ceil(2) {
                    sum = sum.add(a[i].wide_times(a[column - i]));
                }
                sum = sum.add(sum);
                if column % 2 == 0 {
                    sum = sum.add(a[column / 2].wide_times(a[column / 2]));
                }
                columns[column] = sum;
            });
            columns
        },
    )
}

/// The numbers that reduction modulo one prime multiplies by.
struct Constants {
    mask: Repeated,
    p: [Repeated; 9],
    /// `−1/p` modulo 2^29.
    inverse: Repeated,
    /// The limbs of 2^-29 modulo p.
    step: [Repeated; 9],
    /// At `[i][j]`, limb `j` of `step` less its limb `i`.
    step_differences: [[Repeated; 8]; 8],
}

impl Constants {
    const fn of<M: Modulus>() -> Self {
        let limbs = limbs_of(M::MODULUS.0);
        let inverse = M::INV & MASK as u64;
        let mut p = [Repeated::new(0); 9];
        // 2^-29 is (1 + p * inverse) / 2^29.
        let mut step = [Repeated::new(0); 9];
        let mut sum = (1 + inverse * limbs[0] as u64) >> BITS;
        let mut at = 0;
        while at < 9 {
            p[at] = Repeated::new(limbs[at]);
            sum += if at < 8 { inverse * limbs[at + 1] as u64 } else { 0 };
            step[at] = Repeated::new(sum as u32 & MASK);
            sum >>= BITS;
            at += 1;
        }
        let mut step_differences = [[Repeated::new(0); 8]; 8];
        let mut at = 0;
        while at < 64 {
            step_differences[at / 8][at % 8] =
                Repeated::new(step[at % 8].0[0].wrapping_sub(step[at / 8].0[0]));
            at += 1;
        }
        Self {
            mask: Repeated::new(MASK),
            p,
            inverse: Repeated::new(inverse as u32),
            step,
            step_differences,
        }
    }
}

/// Divides columns by R, modulo p. Each must be below 2^63 + 2^62. A value `t` gives less than
/// `t/R + 1.51p`, since 2^-29 is less than 0.51p for both primes.
///
/// The low bits of each of the first eight columns move up one column when multiplied by 2^-29.
/// The ninth is cleared by adding a multiple of p, as in the textbook.
#[inline(always)]
#[allow(unused_assignments, reason = "each repetition has the arms of all columns")]
pub fn reduce<R: Register, M: Modulus>(columns: &Columns<R>) -> Limbs<R> {
    let any = columns[0].low();
    any.run(
        #[inline(always)]
        || {
            // V8 builds a known vector with four instructions, and loads an unknown one with one.
            let constants = black_box(&const { Constants::of::<M>() });
            let any = columns[0].low();
            let mask = any.constant(&constants.mask);
            let zero = any.splat_wide(0);
            let mut low = [mask; 9];
            let mut result = [mask; 9];
            let mut diagonal = [zero; 8];
            let mut diagonal_sum = zero;
            let mut sum = zero;
            unrolled!(column in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] {
                let mut own = columns[column];
                if (1..=8).contains(&column) {
                    let at = (column + 7) % 8;
                    diagonal[at] = low[at].wide_times(any.constant(&constants.step[at]));
                    diagonal_sum = diagonal_sum.add(diagonal[at]);
                } else if column > 8 {
                    let at = (column + 7) % 8;
                    diagonal_sum = diagonal_sum.sub(diagonal[at]);
                    own = own.add(low[at].wide_times(any.constant(&constants.step[8])));
                    own = own.add(low[8].wide_times(any.constant(&constants.p[at + 1])));
                }
                for i in column.saturating_sub(8)..column / 2 {
                    let j = column - 1 - i;
                    let difference = any.constant(&constants.step_differences[i][j]);
                    own = own.add(low[i].sub(low[j]).wide_times(difference));
                }
                sum = sum.add(own.add(diagonal_sum));
                match column {
                    ..8 => low[column % 9] = sum.low().and(mask),
                    8 => {
                        low[8] = sum.low().times(any.constant(&constants.inverse)).and(mask);
                        sum = sum.add(low[8].wide_times(any.constant(&constants.p[0])));
                    }
                    _ => result[column % 9] = sum.low().and(mask),
                }
                sum = sum.carry();
            });
            result[8] = sum.low();
            result
        },
    )
}
