//! Four lanes of 29-bit limbs, with WebAssembly's vector instructions.
//!
//! They cannot be detected: an engine without them refuses the whole module. Chrome 91, Firefox 89,
//! Safari 16.4 and Node 16.4 have them.

use std::arch::wasm32::*;
use std::ptr;

use super::narrow::{BITS, Narrow, Register, Repeated, Wide};
use super::{Line, MAX_WIDTH};

/// The back end for WebAssembly.
pub type Simd128 = Narrow<Words>;

impl Simd128 {
    pub fn new() -> Self {
        Narrow(Words(u32x4(0, 0, 0, 0)))
    }
}

/// A 32-bit word in each lane.
#[derive(Clone, Copy)]
pub struct Words(v128);

/// A 64-bit word for each of the two low lanes, and for each of the two high ones.
#[derive(Clone, Copy)]
pub struct WideWords([v128; 2]);

impl Register for Words {
    const NAME: &'static str = "WebAssembly SIMD";
    const LANES: usize = 4;

    type Wide = WideWords;

    #[inline(always)]
    fn call<A, B, T>(self, a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
        #[target_feature(enable = "simd128")]
        #[inline(never)]
        fn enabled<A, B, T>(a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
            work(a, b)
        }
        enabled(a, b, work)
    }

    #[inline(always)]
    fn splat(self, word: u32) -> Self {
        Self(u32x4_splat(word))
    }

    /// LLVM would merge a plain load with the widening of a product, and then multiply in 64 bits.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn constant(self, word: &Repeated) -> Self {
        // SAFETY: both types are 16 aligned bytes that may hold any bits.
        Self(unsafe { ptr::from_ref(word).cast::<v128>().read_volatile() })
    }

    #[inline(always)]
    fn splat_wide(self, word: u64) -> WideWords {
        WideWords([u64x2_splat(word), u64x2_splat(word)])
    }

    #[inline(always)]
    fn load(self, lines: &[&Line; MAX_WIDTH], half: usize) -> [Self; 8] {
        let mut rows = array!(_at in [0 1 2 3 4 5 6 7] self);
        unrolled!(lane in [0 1 2 3] {
            let [a, b, c, d] = lines[lane].0[half];
            rows[lane] = Self(u64x2(a, b));
            rows[lane + 4] = Self(u64x2(c, d));
        });
        Self::transpose(&mut rows[..4]);
        Self::transpose(&mut rows[4..]);
        rows
    }

    #[inline(always)]
    fn store(mut words: [Self; 8], lines: &mut [Line], half: usize) {
        Self::transpose(&mut words[..4]);
        Self::transpose(&mut words[4..]);
        unrolled!(lane in [0 1 2 3] {
            let (low, high) = (words[lane].0, words[lane + 4].0);
            lines[lane].0[half] = [
                u64x2_extract_lane::<0>(low),
                u64x2_extract_lane::<1>(low),
                u64x2_extract_lane::<0>(high),
                u64x2_extract_lane::<1>(high),
            ];
        });
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        let [a, b, c, d] = [block[0].0, block[1].0, block[2].0, block[3].0];
        let (ab_low, ab_high) =
            (u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b));
        let (cd_low, cd_high) =
            (u32x4_shuffle::<0, 4, 1, 5>(c, d), u32x4_shuffle::<2, 6, 3, 7>(c, d));
        block[0] = Self(u64x2_shuffle::<0, 2>(ab_low, cd_low));
        block[1] = Self(u64x2_shuffle::<1, 3>(ab_low, cd_low));
        block[2] = Self(u64x2_shuffle::<0, 2>(ab_high, cd_high));
        block[3] = Self(u64x2_shuffle::<1, 3>(ab_high, cd_high));
    }

    #[inline(always)]
    fn spread(self, mask: u32) -> Self {
        let bits = u32x4(1, 2, 4, 8);
        Self(u32x4_eq(v128_and(u32x4_splat(mask), bits), bits))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(u32x4_add(self.0, other.0))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(u32x4_sub(self.0, other.0))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(u32x4_shl(self.0, bits))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(u32x4_shr(self.0, bits))
    }

    #[inline(always)]
    fn shift_signed(self, bits: u32) -> Self {
        Self(i32x4_shr(self.0, bits))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(u32x4_mul(self.0, other.0))
    }

    #[inline(always)]
    fn wide_times(self, other: Self) -> WideWords {
        WideWords([
            i64x2_extmul_low_i32x4(self.0, other.0),
            i64x2_extmul_high_i32x4(self.0, other.0),
        ])
    }
}

impl Wide<Words> for WideWords {
    #[inline(always)]
    fn add(self, Self([low, high]): Self) -> Self {
        Self([u64x2_add(self.0[0], low), u64x2_add(self.0[1], high)])
    }

    #[inline(always)]
    fn sub(self, Self([low, high]): Self) -> Self {
        Self([u64x2_sub(self.0[0], low), u64x2_sub(self.0[1], high)])
    }

    #[inline(always)]
    fn carry(self) -> Self {
        Self([u64x2_shr(self.0[0], BITS), u64x2_shr(self.0[1], BITS)])
    }

    #[inline(always)]
    fn low(self) -> Words {
        Words(u32x4_shuffle::<0, 2, 4, 6>(self.0[0], self.0[1]))
    }
}
