//! Eight elements to a register with AVX-512 IFMA, in five limbs of 52 bits.
//!
//! # Safety
//!
//! All of the crate's unsafe code is here. The intrinsics need the CPU features that
//! [`Ifma::detect`] checks. A [`Words`] is made only from an `Ifma` or from another `Words`, so
//! none exists on a CPU without them. Memory is touched only through references to whole lines.
//!
//! # Bounds
//!
//! R = 2^260, which is more than 84p. Between operations every limb is in [0, 2^52), as the
//! multiplier needs. Reduced values are below 2p and loose ones below 4p. Reducing a product `t`
//! gives less than t/R + p, which is a reduced value for any t below 84p^2. Within an operation a
//! limb is a signed sum of fewer than 64 terms below 2^52, so it cannot overflow.
#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "closures are not always inlined")]

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::{Backend, Lanes, Line, Modulus};

const MASK: u64 = (1 << 52) - 1;
/// Registers to a limb. A product's steps wait on each other, so two are interleaved.
const N: usize = 2;

/// The vector back end.
#[derive(Clone, Copy)]
pub struct Ifma(());

impl Ifma {
    /// The back end, if this CPU has it.
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512ifma");
        present.then_some(Self(()))
    }
}

#[inline(always)]
pub fn prefetch(line: &Line) {
    // SAFETY: every x86-64 CPU has this instruction, and it changes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(line).cast()) }
}

impl Backend for Ifma {
    const WIDTH: usize = 8 * N;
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
        // SAFETY: `self` shows that the features were detected, and a line is 64 aligned bytes.
        let mut rows = [Words([unsafe { _mm512_setzero_si512() }; N]); 8];
        for lane in 0..8 * N {
            let source = std::ptr::from_ref(line(lane)).cast();
            rows[lane % 8].0[lane / 8] = unsafe { _mm512_load_si512(source) };
        }
        let [a, b, c, d, e, f, g, h] = transposed(rows);
        [Vector::unpack([a, b, c, d]), Vector::unpack([e, f, g, h])]
    }

    #[inline(always)]
    fn prefetch(self, line: &Line) {
        prefetch(line);
    }
}

/// A 64-bit word in each lane.
#[derive(Clone, Copy)]
struct Words([__m512i; N]);

/// Applies an intrinsic to each register.
macro_rules! each {
    ($words:ident, |$at:ident| $intrinsic:expr) => {{
        let mut result = $words;
        for $at in 0..N {
            // SAFETY: a `Words` exists, so the CPU has the features.
            result.0[$at] = unsafe { $intrinsic };
        }
        result
    }};
}

impl Words {
    /// `word` in every lane. It takes `self` only as proof of the CPU.
    #[inline(always)]
    fn splat(self, word: u64) -> Self {
        each!(self, |_at| _mm512_set1_epi64(word.cast_signed()))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(self, |at| _mm512_add_epi64(self.0[at], other.0[at]))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        each!(self, |at| _mm512_sub_epi64(self.0[at], other.0[at]))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        each!(self, |at| _mm512_mullo_epi64(self.0[at], other.0[at]))
    }

    /// Adds the low 52 bits of the product of the factors' low 52 bits.
    #[inline(always)]
    fn add_low(self, a: Self, b: Self) -> Self {
        each!(self, |at| _mm512_madd52lo_epu64(self.0[at], a.0[at], b.0[at]))
    }

    /// Adds the high 52 bits of that product.
    #[inline(always)]
    fn add_high(self, a: Self, b: Self) -> Self {
        each!(self, |at| _mm512_madd52hi_epu64(self.0[at], a.0[at], b.0[at]))
    }

    #[inline(always)]
    fn low_bits(self) -> Self {
        each!(self, |at| _mm512_and_si512(self.0[at], self.splat(MASK).0[at]))
    }

    /// All above the low 52 bits, with its sign.
    #[inline(always)]
    fn carry(self) -> Self {
        each!(self, |at| _mm512_srai_epi64::<52>(self.0[at]))
    }

    /// `self >> RIGHT | high << LEFT`. A shift by 64 gives zero.
    #[inline(always)]
    fn splice<const RIGHT: u32, const LEFT: u32>(self, high: Self) -> Self {
        each!(self, |at| _mm512_or_si512(
            _mm512_srli_epi64::<RIGHT>(self.0[at]),
            _mm512_slli_epi64::<LEFT>(high.0[at])
        ))
    }

    #[inline(always)]
    fn select(self, mask: u32, other: Self) -> Self {
        each!(self, |at| _mm512_mask_blend_epi64((mask >> (8 * at)) as u8, self.0[at], other.0[at]))
    }
}

/// Transposes each register's 8x8 block of words.
#[inline(always)]
fn transposed(mut rows: [Words; 8]) -> [Words; 8] {
    for first in [0, 2, 4, 6] {
        let (a, b) = (rows[first], rows[first + 1]);
        rows[first] = each!(a, |at| _mm512_unpacklo_epi64(a.0[at], b.0[at]));
        rows[first + 1] = each!(a, |at| _mm512_unpackhi_epi64(a.0[at], b.0[at]));
    }
    for (firsts, distance) in [([0, 1, 4, 5], 2), ([0, 1, 2, 3], 4)] {
        for first in firsts {
            let (a, b) = (rows[first], rows[first + distance]);
            rows[first] = each!(a, |at| _mm512_shuffle_i64x2::<0x88>(a.0[at], b.0[at]));
            rows[first + distance] = each!(a, |at| _mm512_shuffle_i64x2::<0xdd>(a.0[at], b.0[at]));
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

/// The columns of the sum of the squares, with each mixed term computed once.
#[inline(always)]
fn squares<const COUNT: usize>(values: [[Words; 5]; COUNT]) -> [Words; 10] {
    let mut columns = [values[0][0].splat(0); 10];
    for a in values {
        for (i, j) in [(0, 1), (0, 2), (0, 3), (1, 2), (0, 4), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
            columns[i + j] = columns[i + j].add_low(a[i], a[j]);
            columns[i + j + 1] = columns[i + j + 1].add_high(a[i], a[j]);
        }
    }
    for at in 1..9 {
        columns[at] = columns[at].add(columns[at]);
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
        [a & MASK, (a >> 52 | b << 12) & MASK, (b >> 40 | c << 24) & MASK, (c >> 28 | d << 36) & MASK, d >> 16]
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

    /// A reduced value fits 256 bits.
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

    /// `self + multiple * p`, plus and minus some values, limb by limb.
    #[inline(always)]
    fn combine(self, multiple: u64, plus: &[Self], minus: &[Self]) -> [Words; 5] {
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

    /// Reduces a value below 8p whose top limb is not negative.
    ///
    /// 84/2^52 is 0.7% less than one over p's top limb. So the quotient is never too large,
    /// whatever the lower limbs still carry, and it leaves less than p + 0.7% of 8p.
    #[inline(always)]
    fn shrunk(mut limbs: [Words; 5]) -> Self {
        let top = limbs[4];
        let quotient = top.splat(0).add_high(top, top.splat(84));
        for at in 0..5 {
            limbs[at] = limbs[at].sub(quotient.times(top.splat(Self::P[at])));
        }
        Self::carried(limbs)
    }

    /// Divides columns whose value is in [0, 84p^2) by R, modulo p.
    #[inline(always)]
    fn montgomery(mut columns: [Words; 10]) -> Self {
        let zero = columns[0].splat(0);
        for i in 0..5 {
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

    #[inline(always)]
    fn product(self, other: Self) -> [Words; 10] {
        add_product([self.0[0].splat(0); 10], self.0, other.0)
    }
}

impl<M: Modulus> Lanes for Vector<M> {
    #[inline(always)]
    fn scatter(pair: [Self; 2], lines: &mut [Line]) {
        let ([a, b, c, d], [e, f, g, h]) = (pair[0].pack(), pair[1].pack());
        let rows = transposed([a, b, c, d, e, f, g, h]);
        for lane in 0..8 * N {
            let target = std::ptr::from_mut(&mut lines[lane]).cast();
            // SAFETY: a `Words` exists, and a line is 64 aligned bytes that may hold any bits.
            unsafe { _mm512_store_si512(target, rows[lane % 8].0[lane / 8]) };
        }
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        for limb in 0..5 {
            let mut groups = [[block[0].0[limb]; 8]; N];
            for group in 0..N {
                for row in 0..8 {
                    groups[group][row] = block[8 * group + row].0[limb];
                }
                groups[group] = transposed(groups[group]);
            }
            for row in 0..8 * N {
                for group in 0..N {
                    block[row].0[limb].0[group] = groups[group][row % 8].0[row / 8];
                }
            }
        }
    }

    #[inline(always)]
    fn select(mut self, mask: u32, other: Self) -> Self {
        for at in 0..5 {
            self.0[at] = self.0[at].select(mask, other.0[at]);
        }
        self
    }

    /// Zero becomes 2p, which every bound here allows as a reduced value.
    #[inline(always)]
    fn negate(self, mask: u32) -> Self {
        let zero = Self([self.0[0].splat(0); 5], PhantomData);
        self.select(mask, zero.loose_sub(self))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::shrunk(self.combine(0, &[other], &[]))
    }

    // One p more than is subtracted keeps the top limb positive.
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::shrunk(self.combine(3, &[], &[other]))
    }

    #[inline(always)]
    fn sub_both(self, first: Self, second: Self) -> Self {
        Self::shrunk(self.combine(5, &[], &[first, second]))
    }

    #[inline(always)]
    fn loose_add(self, other: Self) -> Self {
        Self::carried(self.combine(0, &[other], &[]))
    }

    #[inline(always)]
    fn loose_sub(self, other: Self) -> Self {
        Self::carried(self.combine(2, &[], &[other]))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::montgomery(self.product(other))
    }

    #[inline(always)]
    fn square(self) -> Self {
        Self::montgomery(squares([self.0]))
    }

    /// Karatsuba's three products, and two reductions. The sums are below 8p. The real part is
    /// within 16p^2 of zero, and p * 2^258, which is about 21p^2, makes it positive.
    #[inline(always)]
    fn complex_mul([a, b]: [Self; 2], [c, d]: [Self; 2]) -> [Self; 2] {
        let (mut real, bd) = (a.product(c), b.product(d));
        let mut imaginary = bd;
        for at in 0..10 {
            imaginary[at] = bd[at].splat(0).sub(real[at].add(bd[at]));
            real[at] = real[at].sub(bd[at]);
        }
        for at in 0..5 {
            real[at + 4] = real[at + 4].add(bd[0].splat((Self::P[at] & 3) << 50));
            real[at + 5] = real[at + 5].add(bd[0].splat(Self::P[at] >> 2));
        }
        let real = Self::montgomery(real);
        [real, Self::montgomery(add_product(imaginary, a.loose_add(b).0, c.loose_add(d).0))]
    }

    #[inline(always)]
    fn norm([a, b]: [Self; 2]) -> Self {
        Self::montgomery(squares([a.0, b.0]))
    }
}
