//! Products of nine limbs as 17 columns, and their Montgomery reduction.
//!
//! A multiplication costs four instructions in WebAssembly on x86, and a subtraction half of one.
//! So two mixed terms take one product, as in Weimerskirch and Paar's form of Karatsuba:
//! `a_i·b_j + a_j·b_i = (a_i − a_j)(b_j − b_i) + a_i·b_i + a_j·b_j`. A column may wrap while it is
//! summed, but its true value is never negative, and is below 2^64.

use std::hint::black_box;

use super::limbs::{BITS, Limbs, MASK, limbs_of};
use super::register::{Register, Repeated, Wide};
use crate::backend::Modulus;

/// For each power of 2^29, the sum of the products of limbs that have this weight.
pub type Columns<R> = [<R as Register>::Wide; 17];

/// Makes 17 columns from an expression of their position.
macro_rules! each_column {
    (|$at:ident| $column:expr) => {
        array!($at in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] $column)
    };
}

/// Repeats a block for each two positions `i < j <= last` that add up to `total`.
macro_rules! each_pair {
    (|$i:ident, $j:ident| $total:expr, $last:literal, $block:block) => {
        unrolled!($i in [0 1 2 3 4 5 6 7] {
            let $j = usize::saturating_sub($total, $i);
            if $i < $j && $j <= $last $block
        })
    };
}

/// Multiplies two values whose limbs are below 2^30.
#[inline(always)]
pub fn product<R: Register>(a: &Limbs<R>, b: &Limbs<R>) -> Columns<R> {
    kernel!(a[0], |a, b| {
        let zero = a[0].splat_wide(0);
        let mut columns = each_column!(|_at| zero);
        let mut diagonal = each_limb!(|_at| zero);
        let mut diagonal_sum = zero;
        unrolled!(column in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] {
            let at = column % 9;
            if column < 9 {
                diagonal[at] = a[at].wide_times(b[at]);
                diagonal_sum = diagonal_sum.add(diagonal[at]);
            } else {
                diagonal_sum = diagonal_sum.sub(diagonal[at]);
            }
            let mut sum = diagonal_sum;
            each_pair!(|i, j| column, 8, {
                sum = sum.add(a[i].sub(a[j]).wide_times(b[j].sub(b[i])));
            });
            columns[column] = sum;
        });
        columns
    })
}

/// Squares a value whose limbs are below 2^29, with each mixed term computed once.
#[inline(always)]
pub fn square<R: Register>(a: &Limbs<R>) -> Columns<R> {
    kernel!(a[0], |a| each_column!(|column| {
        let mut sum = a[0].splat_wide(0);
        each_pair!(|i, j| column, 8, {
            sum = sum.add(a[i].wide_times(a[j]));
        });
        sum = sum.add(sum);
        if column & 1 == 0 { sum.add(a[column / 2].wide_times(a[column / 2])) } else { sum }
    }))
}

/// Adds the columns of two squares.
#[inline(always)]
pub fn sum<R: Register>(a: &Columns<R>, b: &Columns<R>) -> Columns<R> {
    kernel!(a[0].low(), |a, b| each_column!(|at| a[at].add(b[at])))
}

/// Takes the products `ac`, `bd` and `(a + b)(c + d)` to the real part of `(a + bi)(c + di)` in the
/// first place, and to its imaginary part in the last.
#[inline(always)]
pub fn join_complex<R: Register, M: Modulus>(
    ac: &mut Columns<R>,
    bd: &Columns<R>,
    sums: &mut Columns<R>,
) {
    let parts = (ac, sums);
    kernel!(bd[0].low(), |parts, bd| {
        let (real, imaginary) = parts;
        let padding = const { padding::<M>() };
        unrolled!(at in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] {
            imaginary[at] = imaginary[at].sub(real[at]).sub(bd[at]);
            real[at] = real[at].add(bd[0].low().splat_wide(padding[at])).sub(bd[at]);
        });
    })
}

/// The columns of `p·R/2`, which is more than any product of two loose values. Each column is
/// larger than that product's too, since it borrows 2^62 from the next.
const fn padding<M: Modulus>() -> [u64; 17] {
    let p = limbs_of(M::MODULUS.0);
    let mut columns = [0; 17];
    let mut at = 0;
    while at < 17 {
        let own = if at >= 8 { (p[at - 8] as u64) << (BITS - 1) } else { 0 };
        let borrowed = if at < 16 { 1 << 62 } else { 0 };
        let lent = if at > 0 { 1 << (62 - BITS) } else { 0 };
        columns[at] = own + borrowed - lent;
        at += 1;
    }
    columns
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
pub fn reduce<R: Register, M: Modulus>(columns: &Columns<R>) -> Limbs<R> {
    // V8 builds a known vector with four instructions, and loads an unknown one with one.
    let constants = black_box(&const { Constants::of::<M>() });
    kernel!(columns[0].low(), |columns, constants| {
        let any = columns[0].low();
        let mask = any.constant(&constants.mask);
        let zero = any.splat_wide(0);
        let mut low = each_limb!(|_at| mask);
        let mut diagonal = each_limb!(|_at| zero);
        let mut diagonal_sum = zero;
        let mut sum = columns[0];
        // The terms of `low[i] * step[j]` go into column `i + j + 1`.
        macro_rules! next_column {
            ($at:expr, $own:expr) => {
                let mut own = $own.add(diagonal_sum);
                each_pair!(|i, j| $at - 1, 7, {
                    let difference = any.constant(&constants.step_differences[i][j]);
                    own = own.add(low[i].sub(low[j]).wide_times(difference));
                });
                sum = sum.carry().add(own);
            };
        }
        unrolled!(at in [0 1 2 3 4 5 6 7] {
            low[at] = sum.low().and(mask);
            diagonal[at] = low[at].wide_times(any.constant(&constants.step[at]));
            diagonal_sum = diagonal_sum.add(diagonal[at]);
            next_column!(at + 1, columns[at + 1]);
        });
        let multiple = sum.low().times(any.constant(&constants.inverse)).and(mask);
        sum = sum.add(multiple.wide_times(any.constant(&constants.p[0])));
        // Any nine values would do, but equal ones would be written by a loop.
        let mut result = low;
        unrolled!(at in [0 1 2 3 4 5 6 7] {
            diagonal_sum = diagonal_sum.sub(diagonal[at]);
            let last = low[at].wide_times(any.constant(&constants.step[8]));
            let of_p = multiple.wide_times(any.constant(&constants.p[at + 1]));
            next_column!(at + 9, columns[at + 9].add(last).add(of_p));
            result[at] = sum.low().and(mask);
        });
        result[8] = sum.carry().low();
        result
    })
}
