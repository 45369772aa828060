//! Eight lanes of 29-bit limbs, with AVX2.
//!
//! # Safety
//!
//! The intrinsics need the CPU feature that [`Avx2::detect`] checks. A register is made only there
//! or from another one, so none exists on a CPU without it. Memory is touched only through
//! references to whole values of a line, which are 32 aligned bytes that may hold any bits.
#![allow(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "closures are not always inlined")]

use std::arch::asm;
use std::arch::x86_64::*;
use std::ptr;

use super::narrow::{BITS, Narrow, Register, Repeated, Wide};
use super::{Line, MAX_WIDTH};

/// The back end for x86 CPUs that have AVX2.
pub type Avx2 = Narrow<Words>;

impl Avx2 {
    /// Returns the back end, if this CPU has the instructions for it.
    pub fn detect() -> Option<Self> {
        // SAFETY: the feature was just detected.
        is_x86_feature_detected!("avx2").then(|| Narrow(Words(unsafe { _mm256_setzero_si256() })))
    }
}

/// A 32-bit word in each lane.
#[derive(Clone, Copy)]
pub struct Words(__m256i);

/// A 64-bit word for each even lane, and one for each odd lane.
#[derive(Clone, Copy)]
pub struct WideWords([__m256i; 2]);

/// Multiplies the even lanes. LLVM turns the intrinsic into a 64-bit product, which takes three.
#[target_feature(enable = "avx2")]
#[inline]
fn multiply_even(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: the instruction touches only these registers.
    unsafe {
        asm!("vpmuldq {}, {}, {}", lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags));
    }
    product
}

// SAFETY, for each block below: a register exists, so the CPU has the feature.
impl Register for Words {
    const NAME: &'static str = "AVX2";
    const LANES: usize = 8;

    type Wide = WideWords;

    #[inline(always)]
    fn call<A, B, T>(self, a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
        #[target_feature(enable = "avx2")]
        #[inline(never)]
        fn enabled<A, B, T>(a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
            work(a, b)
        }
        unsafe { enabled(a, b, work) }
    }

    #[inline(always)]
    fn splat(self, word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    fn constant(self, word: &Repeated) -> Self {
        self.splat(word.0[0])
    }

    #[inline(always)]
    fn splat_wide(self, word: u64) -> WideWords {
        WideWords([unsafe { _mm256_set1_epi64x(word.cast_signed()) }; 2])
    }

    #[inline(always)]
    fn load(self, lines: &[&Line; MAX_WIDTH], half: usize) -> [Self; 8] {
        let mut rows = [self; 8];
        for lane in 0..8 {
            rows[lane] =
                Self(unsafe { _mm256_load_si256(ptr::from_ref(&lines[lane].0[half]).cast()) });
        }
        Self::transpose(&mut rows);
        rows
    }

    #[inline(always)]
    fn store(mut words: [Self; 8], lines: &mut [Line], half: usize) {
        Self::transpose(&mut words);
        for lane in 0..8 {
            let target = ptr::from_mut(&mut lines[lane].0[half]).cast();
            unsafe { _mm256_store_si256(target, words[lane].0) };
        }
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        for first in [0, 4] {
            let [a, b, c, d] =
                [block[first].0, block[first + 1].0, block[first + 2].0, block[first + 3].0];
            unsafe {
                let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                block[first] = Self(_mm256_unpacklo_epi64(ab_low, cd_low));
                block[first + 1] = Self(_mm256_unpackhi_epi64(ab_low, cd_low));
                block[first + 2] = Self(_mm256_unpacklo_epi64(ab_high, cd_high));
                block[first + 3] = Self(_mm256_unpackhi_epi64(ab_high, cd_high));
            }
        }
        for first in 0..4 {
            let (a, b) = (block[first].0, block[first + 4].0);
            block[first] = Self(unsafe { _mm256_permute2x128_si256::<0x20>(a, b) });
            block[first + 4] = Self(unsafe { _mm256_permute2x128_si256::<0x31>(a, b) });
        }
    }

    #[inline(always)]
    fn spread(self, mask: u32) -> Self {
        let bits = Self(unsafe { _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128) });
        Self(unsafe { _mm256_cmpeq_epi32(self.splat(mask).and(bits).0, bits.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi32(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi32(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn shift_signed(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srav_epi32(self.0, self.splat(bits).0) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(unsafe { _mm256_mullo_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn wide_times(self, other: Self) -> WideWords {
        unsafe {
            let odd = [_mm256_shuffle_epi32::<0xf5>(self.0), _mm256_shuffle_epi32::<0xf5>(other.0)];
            WideWords([multiply_even(self.0, other.0), multiply_even(odd[0], odd[1])])
        }
    }
}

impl Wide<Words> for WideWords {
    #[inline(always)]
    fn add(self, Self([even, odd]): Self) -> Self {
        Self(unsafe { [_mm256_add_epi64(self.0[0], even), _mm256_add_epi64(self.0[1], odd)] })
    }

    #[inline(always)]
    fn sub(self, Self([even, odd]): Self) -> Self {
        Self(unsafe { [_mm256_sub_epi64(self.0[0], even), _mm256_sub_epi64(self.0[1], odd)] })
    }

    #[inline(always)]
    fn carry(self) -> Self {
        const LIMB: i32 = BITS.cast_signed();
        Self(unsafe {
            [_mm256_srli_epi64::<LIMB>(self.0[0]), _mm256_srli_epi64::<LIMB>(self.0[1])]
        })
    }

    #[inline(always)]
    fn low(self) -> Words {
        Words(unsafe { _mm256_blend_epi32::<0xaa>(self.0[0], _mm256_slli_epi64::<32>(self.0[1])) })
    }
}
