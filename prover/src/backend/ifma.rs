//! Eight elements to a register with AVX-512 IFMA, in five limbs of 52 bits.
//!
//! # Safety
//!
//! The intrinsics need the CPU features that [`Ifma::detect`] checks. A [`Words`] is made only from
//! an `Ifma` or from another `Words`, so none exists on a CPU without them. Memory is touched only
//! through references to whole lines.
//!
//! # Bounds
//!
//! R = 2^260, which is more than 84p. Between operations every limb is in [0, 2^52), as the
//! multiplier needs. Reduced values are at most 3p, and loose ones at most 9p. Reducing a product `t`
//! gives less than t/R + 1.001p, and whatever is subtracted from it adds less than 1.08p. Within an operation a
//! limb is a signed sum of fewer than 64 terms below 2^52, so it cannot overflow.
#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "closures are not always inlined")]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::{Backend, Lanes, Line, Modulus};

const MASK: u64 = (1 << 52) - 1;

/// The vector back end.
#[derive(Clone, Copy)]
pub struct Ifma(());

impl Ifma {
    /// Returns the back end, if this CPU has the instructions for it.
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512ifma");
        present.then_some(Self(()))
    }
}

#[inline(always)]
pub fn prefetch<T>(line: &T) {
    // SAFETY: every x86-64 CPU has this instruction, and it changes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(line).cast()) }
}

impl Backend for Ifma {
    const NAME: &'static str = "AVX-512 IFMA";
    const WIDTH: usize = 8;
    const RADIX_RATIO: u64 = 16;

    type Lanes<M: Modulus> = Vector<M>;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` shows that the features were detected.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Vector<M>; 2] {
        // All bounds checks come first, or the loaded rows would be spilled between them.
        let lines = [line(0), line(1), line(2), line(3), line(4), line(5), line(6), line(7)];
        // SAFETY: `self` shows that the features were detected, and a line is 64 aligned bytes.
        let mut rows = [Words(unsafe { _mm512_setzero_si512() }); 8];
        for lane in 0..8 {
            rows[lane] =
                Words(unsafe { _mm512_load_si512(std::ptr::from_ref(lines[lane]).cast()) });
        }
        let [a, b, c, d, e, f, g, h] = transposed(rows);
        [Vector::unpack([a, b, c, d]), Vector::unpack([e, f, g, h])]
    }
}

/// A 64-bit word in each lane.
#[derive(Clone, Copy)]
struct Words(__m512i);

// SAFETY, for each block here and in `transposed`: a `Words` exists, so the CPU has the features.
impl Words {
    /// Puts `word` in every lane. It takes `self` only as proof of the CPU.
    #[inline(always)]
    fn splat(self, word: u64) -> Self {
        Words(unsafe { _mm512_set1_epi64(word.cast_signed()) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Words(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Words(unsafe { _mm512_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Words(unsafe { _mm512_mullo_epi64(self.0, other.0) })
    }

    /// Adds the low 52 bits of the product of the factors' low 52 bits.
    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        Words(unsafe { _mm512_madd52lo_epu64(self.0, a.0, b.0) })
    }

    /// Adds the high 52 bits of the product of the factors' low 52 bits.
    #[inline(always)]
    fn add_high(self, a: Self, b: Self) -> Self {
        Words(unsafe { _mm512_madd52hi_epu64(self.0, a.0, b.0) })
    }

    #[inline(always)]
    fn low_bits(self) -> Self {
        Words(unsafe { _mm512_and_si512(self.0, self.splat(MASK).0) })
    }

    /// The bits above the low 52, with their sign.
    #[inline(always)]
    fn carry(self) -> Self {
        Words(unsafe { _mm512_srai_epi64::<52>(self.0) })
    }

    /// Computes `self >> RIGHT | high << LEFT`. A shift by 64 gives zero.
    #[inline(always)]
    fn splice<const RIGHT: u32, const LEFT: u32>(self, high: Self) -> Self {
        Words(unsafe {
            _mm512_or_si512(_mm512_srli_epi64::<RIGHT>(self.0), _mm512_slli_epi64::<LEFT>(high.0))
        })
    }

    #[inline(always)]
    fn select(self, mask: u32, other: Self) -> Self {
        Words(unsafe { _mm512_mask_blend_epi64(mask as u8, self.0, other.0) })
    }
}

/// Transposes an 8x8 block of words.
#[inline(always)]
fn transposed(mut rows: [Words; 8]) -> [Words; 8] {
    for first in [0, 2, 4, 6] {
        let (a, b) = (rows[first], rows[first + 1]);
        rows[first] = Words(unsafe { _mm512_unpacklo_epi64(a.0, b.0) });
        rows[first + 1] = Words(unsafe { _mm512_unpackhi_epi64(a.0, b.0) });
    }
    for (firsts, distance) in [([0, 1, 4, 5], 2), ([0, 1, 2, 3], 4)] {
        for first in firsts {
            let (a, b) = (rows[first], rows[first + distance]);
            rows[first] = Words(unsafe { _mm512_shuffle_i64x2::<0x88>(a.0, b.0) });
            rows[first + distance] = Words(unsafe { _mm512_shuffle_i64x2::<0xdd>(a.0, b.0) });
        }
    }
    rows
}

/// Adds the ten columns of `a * b`.
#[inline(always)]
fn add_product(mut columns: [Words; 10], a: [Words; 5], b: [Words; 5]) -> [Words; 10] {
    for i in 0..5 {
        for j in 0..5 {
            columns[i + j] = columns[i + j].add_low(a[i], b[j]);
            columns[i + j + 1] = columns[i + j + 1].add_high(a[i], b[j]);
        }
    }
    columns
}

/// Adds the columns of some squares, with each mixed term computed once.
#[inline(always)]
fn add_squares<const COUNT: usize>(start: [Words; 10], values: [[Words; 5]; COUNT]) -> [Words; 10] {
    let mut columns = [values[0][0].splat(0); 10];
    for a in values {
        for (i, j) in
            [(0, 1), (0, 2), (0, 3), (1, 2), (0, 4), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)]
        {
            columns[i + j] = columns[i + j].add_low(a[i], a[j]);
            columns[i + j + 1] = columns[i + j + 1].add_high(a[i], a[j]);
        }
    }
    for at in 0..10 {
        columns[at] = columns[at].add(columns[at]).add(start[at]);
    }
    for a in values {
        for i in 0..5 {
            columns[2 * i] = columns[2 * i].add_low(a[i], a[i]);
            columns[2 * i + 1] = columns[2 * i + 1].add_high(a[i], a[i]);
        }
    }
    columns
}

pub struct Vector<M>([Words; 5], PhantomData<M>);

impl<M> Copy for Vector<M> {}

impl<M> Clone for Vector<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Modulus> Vector<M> {
    const P: [u64; 5] = {
        let [a, b, c, d] = M::MODULUS.0;
        [
            a & MASK,
            (a >> 52 | b << 12) & MASK,
            (b >> 40 | c << 24) & MASK,
            (c >> 28 | d << 36) & MASK,
            d >> 16,
        ]
    };

    /// The limbs of 2^-52 modulo p: (1 + p * (-1/p mod 2^52)) / 2^52.
    const OVER_2_52: [u64; 5] = {
        let inverse = (M::INV & MASK) as u128;
        let mut limbs = [0; 5];
        let mut sum = (1 + inverse * Self::P[0] as u128) >> 52;
        let mut at = 0;
        while at < 5 {
            sum += if at < 4 { inverse * Self::P[at + 1] as u128 } else { 0 };
            limbs[at] = sum as u64 & MASK;
            sum >>= 52;
            at += 1;
        }
        limbs
    };

    #[inline(always)]
    fn unpack([a, b, c, d]: [Words; 4]) -> Self {
        let limbs = [
            a.low_bits(),
            a.splice::<52, 12>(b).low_bits(),
            b.splice::<40, 24>(c).low_bits(),
            c.splice::<28, 36>(d).low_bits(),
            d.splice::<16, 64>(d),
        ];
        Self(limbs, PhantomData)
    }

    /// Repacks a reduced value, which fits 256 bits, into four 64-bit words.
    #[inline(always)]
    fn pack(self) -> [Words; 4] {
        let [a, b, c, d, e] = self.0;
        [a.splice::<0, 52>(b), b.splice::<12, 40>(c), c.splice::<24, 28>(d), d.splice::<36, 16>(e)]
    }

    /// Passes carries and borrows up. The value must be in [0, 2^260).
    #[inline(always)]
    fn carried(mut limbs: [Words; 5]) -> Self {
        for at in 0..4 {
            limbs[at + 1] = limbs[at + 1].add(limbs[at].carry());
            limbs[at] = limbs[at].low_bits();
        }
        Self(limbs, PhantomData)
    }

    /// Computes `self + multiple * p`, plus and minus some values, limb by limb.
    #[inline(always)]
    fn combine(self, multiple: u64, plus: &[&Self], minus: &[&Self]) -> [Words; 5] {
        let mut limbs = self.0;
        for at in 0..5 {
            limbs[at] = limbs[at].add(limbs[at].splat(multiple * Self::P[at]));
            for value in plus {
                limbs[at] = limbs[at].add(value.0[at]);
            }
            for value in minus {
                limbs[at] = limbs[at].sub(value.0[at]);
            }
        }
        limbs
    }

    /// Takes a value below 10p, whose top limb is not negative, to below 1.08p, with no carrying.
    ///
    /// 84/2^52 is 0.7% less than one over p's top limb. So the quotient is never too large,
    /// whatever the lower limbs still carry, and it leaves less than p + 0.7% of 10p.
    #[inline(always)]
    fn shrunk(mut limbs: [Words; 5]) -> [Words; 5] {
        let top = limbs[4];
        let quotient = top.splat(0).add_high(top, top.splat(84));
        for at in 0..5 {
            limbs[at] = limbs[at].sub(quotient.times(top.splat(Self::P[at])));
        }
        limbs
    }

    #[inline(always)]
    fn zero(self) -> Self {
        Self([self.0[0].splat(0); 5], PhantomData)
    }

    /// Columns to start a product from, which subtract `minus` from its result. They do not depend
    /// on the factors, so nothing waits for them.
    #[inline(always)]
    fn less<const K: usize>(self, minus: [&Self; K]) -> [Words; 10] {
        let zero = self.zero();
        // One p more than is subtracted keeps the top limb positive.
        let [a, b, c, d, e] =
            if K == 0 { zero.0 } else { Self::shrunk(zero.combine(3 * K as u64 + 1, &[], &minus)) };
        let zero = zero.0[0];
        [zero, zero, zero, zero, zero, a, b, c, d, e]
    }

    /// Divides columns whose value is not negative by R, modulo p.
    #[inline(always)]
    fn montgomery(mut columns: [Words; 10]) -> Self {
        let zero = columns[0].splat(0);
        // A column's low bits move up one column when multiplied by 2^-52, which waits for nothing
        // else. Each such step adds up to p in the place of a column that is divided away later.
        for i in 0..3 {
            let low = columns[i];
            columns[i + 1] = columns[i + 1].add(low.carry());
            for j in 0..5 {
                let limb = zero.splat(Self::OVER_2_52[j]);
                columns[i + j + 1] = columns[i + j + 1].add_low(low, limb);
                columns[i + j + 2] = columns[i + j + 2].add_high(low, limb);
            }
        }
        for i in 3..5 {
            let factor = zero.add_low(columns[i], zero.splat(M::INV & MASK));
            // Adding factor * p clears this column's low bits, so its carry is known at once.
            columns[i + 1] = columns[i + 1].add(columns[i].add(zero.splat(MASK)).carry());
            for j in 0..5 {
                let limb = zero.splat(Self::P[j]);
                if j > 0 {
                    columns[i + j] = columns[i + j].add_low(factor, limb);
                }
                columns[i + j + 1] = columns[i + j + 1].add_high(factor, limb);
            }
        }
        let [.., a, b, c, d, e] = columns;
        Self::carried([a, b, c, d, e])
    }
}

impl<M: Modulus> Lanes for Vector<M> {
    #[inline(always)]
    fn scatter(pair: [&Self; 2], lines: &mut [Line]) {
        let ([a, b, c, d], [e, f, g, h]) = (pair[0].pack(), pair[1].pack());
        let rows = transposed([a, b, c, d, e, f, g, h]);
        for lane in 0..8 {
            let target = std::ptr::from_mut(&mut lines[lane]).cast();
            // SAFETY: a `Words` exists, and a line is 64 aligned bytes that may hold any bits.
            unsafe { _mm512_store_si512(target, rows[lane].0) };
        }
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        for limb in 0..5 {
            let mut rows = [block[0].0[limb]; 8];
            for row in 0..8 {
                rows[row] = block[row].0[limb];
            }
            rows = transposed(rows);
            for row in 0..8 {
                block[row].0[limb] = rows[row];
            }
        }
    }

    #[inline(always)]
    fn select(&self, mask: u32, other: &Self) -> Self {
        let mut chosen = *self;
        for at in 0..5 {
            chosen.0[at] = self.0[at].select(mask, other.0[at]);
        }
        chosen
    }

    #[inline(always)]
    fn negate(&self, mask: u32) -> Self {
        self.select(mask, &self.zero().loose_sub(self))
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::carried(Self::shrunk(self.combine(0, &[other], &[])))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Self::carried(Self::shrunk(self.combine(4, &[], &[other])))
    }

    #[inline(always)]
    fn loose_add(&self, other: &Self) -> Self {
        Self::carried(self.combine(0, &[other], &[]))
    }

    #[inline(always)]
    fn loose_sub(&self, other: &Self) -> Self {
        Self::carried(self.combine(3, &[], &[other]))
    }

    #[inline(always)]
    fn signed_sub(&self, mask: u32, other: &Self) -> Self {
        let negative = Self(self.zero().combine(3, &[], &[self]), PhantomData);
        self.select(mask, &negative).loose_sub(other)
    }

    /// Multiplies and subtracts with one reduction. Two loose factors give less than 1.97p, and a
    /// loose and a reduced one less than 1.33p.
    #[inline(always)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        Self::montgomery(add_product(self.less(minus), self.0, other.0))
    }

    #[inline(always)]
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self {
        Self::montgomery(add_squares(self.less(minus), [self.0]))
    }

    /// Multiplies complex numbers with Karatsuba's three products, and two reductions.
    ///
    /// The real part may be as low as -81p^2, so p * R, which is 84p^2, is added to it. The parts
    /// then come to less than 2.97p and 2.93p. With a reduced factor they are at least -27p^2 and
    /// at most 54p^2, and half of p * R does: with what is subtracted, they stay below 2.9p.
    #[inline(always)]
    fn complex_mul_sub<const K: usize>(
        [a, b]: [&Self; 2],
        [c, d]: [&Self; 2],
        minus: [[&Self; K]; 2],
    ) -> [Self; 2] {
        let none = a.less([]);
        let ac = add_product(none, a.0, c.0);
        let bd = add_product(none, b.0, d.0);
        let mut real = a.less(minus[0]);
        let mut imaginary = a.less(minus[1]);
        for at in 0..10 {
            real[at] = real[at].add(ac[at].sub(bd[at]));
            imaginary[at] = imaginary[at].sub(ac[at].add(bd[at]));
        }
        let halve = u32::from(K > 0);
        for at in 0..5 {
            real[at + 4] = real[at + 4].add(ac[0].splat(Self::P[at] << (52 - halve) & MASK));
            real[at + 5] = real[at + 5].add(ac[0].splat(Self::P[at] >> halve));
        }
        let real = Self::montgomery(real);
        [real, Self::montgomery(add_product(imaginary, a.loose_add(b).0, c.loose_add(d).0))]
    }

    /// Squares a complex number with two products. All four factors are at most 6p, so both parts
    /// stay below 2.6p.
    #[inline(always)]
    fn complex_square_sub<const K: usize>([a, b]: [&Self; 2], minus: [[&Self; K]; 2]) -> [Self; 2] {
        [a.loose_add(b).mul_sub(&a.loose_sub(b), minus[0]), a.loose_add(a).mul_sub(b, minus[1])]
    }

    /// Adds two squares with one reduction. The sum is at most 162p^2, which gives less than 2.93p.
    #[inline(always)]
    fn norm([a, b]: [&Self; 2]) -> Self {
        Self::montgomery(add_squares(a.less([]), [a.0, b.0]))
    }
}
