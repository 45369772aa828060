//! The instructions that a back end of 29-bit limbs needs.

use crate::backend::{Line, MAX_WIDTH};

/// One word, as often as fills 128 bits. LLVM gives up the widening product of WebAssembly if it
/// can see that all lanes of a factor are equal.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Repeated(pub [u32; 4]);

impl Repeated {
    pub const fn new(word: u32) -> Self {
        Self([word; 4])
    }
}

/// A 32-bit word in each lane. Holding a value shows that this CPU has the instructions. All
/// arithmetic wraps.
pub trait Register: Copy + Send + Sync + 'static {
    /// What people call these instructions.
    const NAME: &'static str;
    /// The number of lanes.
    const LANES: usize;

    /// A 64-bit word in each lane.
    type Wide: Wide<Self>;

    /// Calls `work` with the instructions enabled, in a function that is never inlined. What it gets
    /// as arguments, the compiler need not copy first.
    fn call<A, B, T>(self, a: A, b: B, work: impl FnOnce(A, B) -> T) -> T;

    /// Puts `word` in every lane. It takes `self` only as proof of the CPU.
    fn splat(self, word: u32) -> Self;

    /// Loads a word into every lane.
    fn constant(self, word: &Repeated) -> Self;

    /// Puts a 64-bit word in every lane.
    fn splat_wide(self, word: u64) -> Self::Wide;

    /// Loads the eight words of one value of each lane's line. `half` says which value.
    fn load(self, lines: &[&Line; MAX_WIDTH], half: usize) -> [Self; 8];

    /// Stores eight words as one value of each lane's line.
    fn store(words: [Self; 8], lines: &mut [Line], half: usize);

    /// Swaps lanes with positions, in a square block.
    fn transpose(block: &mut [Self]);

    /// Sets all bits of the lanes whose bit is set in `mask`.
    fn spread(self, mask: u32) -> Self;

    fn add(self, other: Self) -> Self;

    fn sub(self, other: Self) -> Self;

    fn and(self, other: Self) -> Self;

    fn xor(self, other: Self) -> Self;

    fn shift_left(self, bits: u32) -> Self;

    fn shift_right(self, bits: u32) -> Self;

    /// Shifts right, and keeps the sign.
    fn shift_signed(self, bits: u32) -> Self;

    /// The low 32 bits of the product.
    fn times(self, other: Self) -> Self;

    /// The whole product of two signed words.
    fn wide_times(self, other: Self) -> Self::Wide;
}

/// A 64-bit word in each lane of the register `R`.
pub trait Wide<R>: Copy {
    fn add(self, other: Self) -> Self;

    fn sub(self, other: Self) -> Self;

    /// The bits above one limb, of a word that is not negative.
    fn carry(self) -> Self;

    /// The low 32 bits.
    fn low(self) -> R;
}
